"""Files that are one sample or recording each: which count, and whose they are."""

from dataclasses import replace
from pathlib import Path

from tangentlab.config.source import Source
from tangentlab.data.dataset import Index, require_distinct
from tangentlab.data.formats import DATA, sample_names, suffix_of
from tangentlab.data.read.images.folders import by_folder
from tangentlab.data.read.members import Members
from tangentlab.data.read.selection import named_classes, named_samples, with_patterns
from tangentlab.errors import InputError


def data_names(files: Members, source: Source) -> list[str]:
    """The recordings or tables, less the table of their labels."""
    labels = Path(source.labels).name if source.labels else None
    names = sample_names([name for name, _ in files if name != labels])
    return [name for name in names if suffix_of(name) in DATA]


def listed(files: Members, source: Source) -> Index:
    if not (names := data_names(files, source)):
        raise InputError("found no recordings. Give a folder of .wav, .mat, .npy or text files.")
    return Index(in_natural_order(names))


def in_natural_order(names: list[str]) -> list[str]:
    require_distinct(names)
    if len(names) == 1:
        return names
    from natsort import natsorted

    return natsorted(sorted(names), key=lambda name: name.split("/"))


def labelled(index: Index, source: Source) -> Index:
    """Folders are read before `samples` applies, so that a selection cannot change a label."""
    if not source.labels and not source.label_pattern:
        index = by_folder(index, grouped=not (source.group or source.group_pattern))
    pattern = source.group_pattern or index.found.get("group_pattern")
    source = replace(source, group_pattern=None if source.group == "none" else pattern)
    index = with_patterns(index.take(named_samples(index.ids, source)), source)
    if source.labels not in (None, "none"):
        from tangentlab.data.read.tables.side_tables import with_label_table

        index = with_label_table(index, source)
    return index.take(named_classes(index, source))
