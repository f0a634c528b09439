"""What holds for rows of features from any file: no copy of the label, and a word on gaps."""

import fnmatch
from dataclasses import replace

import numpy as np

from tangentlab.config.source import Source
from tangentlab.data.dataset import Dataset, numbered
from tangentlab.data.kinds.table import Table
from tangentlab.data.read.names import plain
from tangentlab.errors import InputError, first_few
from tangentlab.numerics import Array, Ints

REPEATS = 8  # with fewer samples beyond each class's first, a column can follow the label by chance


def without_label_copies(dataset: Dataset, source: Source) -> Dataset:
    """`features` overrules this, and picks a matrix's columns by their numbers."""
    kind, index, rows = dataset.kind, dataset.index, np.asarray(dataset.samples)
    assert isinstance(kind, Table)
    names = kind.columns or numbered(kind.n_features)
    if source.features and not kind.columns:
        kept = {name for pattern in source.features for name in fnmatch.filter(names, pattern)}
        if not kept:
            raise InputError(f"features: the columns are 1 to {len(names)}. Give such numbers.")
        return _without(dataset, kind, [at for at, name in enumerate(names) if name not in kept])
    if source.features or not index.labels:
        return dataset
    label = plain(str(source.label or index.found.get("label", "label")))
    labels = index.encoded_labels()[1]
    known = slice(None) if labels.min() >= 0 else labels >= 0
    copies = _label_copies(rows[known], labels[known], names, label)
    if not copies or len(copies) == len(names):
        return dataset
    dropped, found = [names[at] for at in copies], dict(index.found)
    if kind.columns:
        found["ignore"] = [*found.get("ignore", source.ignore), *dropped]
        found["categories"] = [name for name in kind.categories if name not in dropped]
    note = f"Not features, being the label again: {first_few(dropped)}. `features` overrules this."
    index = replace(index, found={key: value for key, value in found.items() if value})
    return _without(replace(dataset, index=index.noting(note)), kind, copies)


def _label_copies(rows: Array, labels: Ints, names: list[str], label: str) -> list[int]:
    """Columns that are constant in every class, and are a code for it or its one-hot marks.

    One such column alone, as "gives milk" among animals, is a feature unless named for the label.
    """
    first = np.unique(labels, return_index=True)[1]
    if len(first) < 2 or len(rows) - len(first) < REPEATS:
        return []
    last = len(rows) - 1 - np.unique(labels[::-1], return_index=True)[1]
    codes, marks = [], dict[int, list[int]]()
    for at in np.flatnonzero(~(np.abs(rows[first] - rows[last]) > 0).any(axis=0)).tolist():
        known = ~np.isnan(rows[:, at])
        by_class = np.full(len(first), np.nan)
        by_class[labels[known]] = rows[known, at]
        values, counts = np.unique(by_class, return_counts=True)
        if len(values) == 1 or 2 * known.sum() < len(rows):
            continue
        if (rows[known, at] != by_class[labels[known]]).any():
            continue
        if len(values) == len(first) or label in plain(names[at]).split("_"):
            codes.append(at)
        elif len(values) == 2 and counts.min() == 1:
            marks.setdefault(int(np.argmax(by_class == values[counts.argmin()])), []).append(at)
    one_hot = [at for found in marks.values() for at in found] * (len(marks) >= len(first) - 1)
    return sorted(codes + one_hot)


def _without(dataset: Dataset, kind: Table, columns: list[int]) -> Dataset:
    gone = set(columns)
    names = [name for at, name in enumerate(kind.columns) if at not in gone]
    kind = replace(
        kind,
        n_features=kind.n_features - len(columns),
        columns=names,
        categories=[name for name in kind.categories if name in names],
        reading=kind.reading if kind.columns else {"left_out": columns},
    )
    return Dataset(np.delete(dataset.samples, columns, axis=1), dataset.index, kind)


def with_gaps_noted(dataset: Dataset) -> Dataset:
    kind, index = dataset.kind, dataset.index
    assert isinstance(kind, Table)
    if kind.categories:
        index = index.noting(
            f"Categories, with a feature for each value in training: {first_few(kind.categories)}."
        )
    counts = np.isnan(dataset.samples).sum(axis=0)
    if counts.any():
        names = kind.columns or numbered(kind.n_features)
        index = index.noting(
            f"{counts.sum()} missing cell(s) are filled with the training rows' median, and "
            f"flagged, in {first_few([names[at] for at in np.flatnonzero(counts)])}."
        )
    return Dataset(dataset.samples, index, replace(kind, gaps=bool(counts.any())))
