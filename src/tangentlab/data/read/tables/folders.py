"""A folder or archive of tables: one for each sample, or the parts of a Parquet table."""

from pathlib import Path

import numpy as np

from tangentlab.config.source import Source
from tangentlab.data.dataset import Dataset, Index, text
from tangentlab.data.formats import PARQUET, TABLES, sample_names, suffix_of
from tangentlab.data.kinds import Kind
from tangentlab.data.kinds.table import Table
from tangentlab.data.read.images.folders import by_folder
from tangentlab.data.read.members import Members, members
from tangentlab.data.read.selection import selected
from tangentlab.data.read.tables.header import is_ordered
from tangentlab.data.read.tables.sheet import Sheet, explained, parsed
from tangentlab.data.read.tables.typed import arrow_columns
from tangentlab.errors import InputError, located
from tangentlab.numerics import Array
from tangentlab.progress import with_bar


def _tables(files: Members) -> list[str]:
    return [name for name in sample_names([n for n, _ in files]) if suffix_of(name) in TABLES]


def table_names(path: Path) -> list[str]:
    with members(path) as files:
        return _tables(files)


def is_partitioned(path: Path) -> bool:
    """Parquet files in no folders, or in folders such as year=2024."""
    names = table_names(path)
    folders = (folder for name in names for folder in name.split("/")[:-1])
    return all(suffix_of(name) in PARQUET for name in names) and all("=" in f for f in folders)


def partitioned(path: Path, source: Source) -> Sheet:
    from pyarrow.dataset import dataset

    files = [str(path / name) for name in table_names(path)]
    with explained(source):
        table = dataset(files, partitioning="hive", partition_base_dir=str(path)).to_table()
        return Sheet.of(arrow_columns(table))


def read(source: Source, like: Kind | None) -> Dataset:
    from natsort import natsorted

    with members(source.place) as files:
        wanted, found = set(_tables(files)), {}
        for name, opener in with_bar([f for f in files if f[0] in wanted], len(wanted), "reading"):
            with located(name), opener() as stream:
                found[name] = sample_of(parsed(stream.read(), source), source, like)
    names = natsorted(found, key=lambda name: name.split("/"))
    axis, first = found[names[0]]
    for name in names:
        if found[name][0] != axis or len(found[name][1]) != len(first):
            raise InputError(
                f"{names[0]!r} has {len(first)} values, and {name!r} has {len(found[name][1])}, "
                "or has them at other positions. Give every sample the same axis."
            )
    kind = Table(len(first), columns=axis)
    index = Index(names, notes=["Each file is one sample."])
    if not (like or source.labels or source.label_pattern):
        index = by_folder(index, grouped=not (source.group or source.group_pattern))
    return selected(Dataset(np.array([found[name][1] for name in names]), index, kind), source)


def sample_of(sheet: Sheet, source: Source, like: Kind | None) -> tuple[list[str], Array]:
    """A file's numbers as one row, and their positions if an axis stands beside them."""
    numeric = [column for column in sheet.columns if column.is_numeric]
    if not numeric:
        raise InputError("it holds no numbers. Remove it from the folder.")
    values = sheet.numbers(numeric, source.decimal, like.reading.get("decimal") if like else None)
    if len(values) == 2 and is_ordered(values[0]):
        return list(map(text, values[0].tolist())), values[1]
    return [], values[int(len(values) > 1 and is_ordered(values[0])) :].ravel()
