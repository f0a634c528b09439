"""A folder or archive of tables: one for each sample, or the parts of a Parquet table."""

from collections import Counter
from pathlib import Path

import numpy as np

from tangentlab.config.source import Source
from tangentlab.data.dataset import Dataset, text
from tangentlab.data.formats import PARQUET, TABLES, sample_names, suffix_of
from tangentlab.data.kinds import Kind
from tangentlab.data.kinds.spectra import SHORTEST_AXIS, Spectra, interpolated, positions_in
from tangentlab.data.kinds.table import Table
from tangentlab.data.read.labelling import labelled, listed
from tangentlab.data.read.members import Members, members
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
    with members(source.place) as files:
        index = listed(files, source).noting("Each file is one sample.")
        index = index if like else labelled(index, source)
        wanted, found = set(index.ids), {}
        for name, opener in with_bar([f for f in files if f[0] in wanted], len(wanted), "reading"):
            with located(name), opener() as stream:
                if suffix_of(name) not in TABLES:
                    raise InputError("this is no table. Give one table for each sample.")
                found[name] = sample_of(parsed(stream.read(), source), source, like)
    grids = Counter(tuple(found[name][0]) for name in index.ids)
    axis = list(grids.most_common(1)[0][0])
    usual = next(name for name in index.ids if found[name][0] == axis)
    if len(grids) > 1 and isinstance(like, Spectra) and like.axis:
        axis = like.columns
    rows = []
    for name in index.ids:
        own, values = found[name]
        if own != axis and min(len(own), len(axis)) >= SHORTEST_AXIS:
            with located(name):
                values = interpolated(values[None], _positions(own), _positions(axis))[0]
        elif own != axis or len(values) != len(axis or found[usual][1]):
            raise InputError(
                f"{usual!r} has {len(found[usual][1])} values, and {name!r} has {len(values)}, or "
                "has them at other positions. Give every sample the same axis, or `kind: signals` "
                "for recordings."
            )
        rows.append(values)
    if len(grids) > 1:
        index = index.noting(f"The files have {len(grids)} axes, and get that of {usual!r}.")
    return Dataset(np.array(rows), index, Table(len(rows[0]), columns=axis))


def _positions(names: list[str]) -> list[float]:
    return list(positions_in(names).values())


def sample_of(sheet: Sheet, source: Source, like: Kind | None) -> tuple[list[str], Array]:
    """A file's numbers as one row, and their positions if an axis stands beside them."""
    numeric = [column for column in sheet.columns if column.is_numeric]
    if not numeric:
        raise InputError("it holds no numbers. Remove it from the folder.")
    values = sheet.numbers(numeric, source.decimal, like.reading.get("decimal") if like else None)
    if len(values) == 2 and is_ordered(values[0]):
        return list(map(text, values[0].tolist())), values[1]
    return [], values[int(len(values) > 1 and is_ordered(values[0])) :].ravel()
