"""A table of samples: their features, labels and names."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from tangentlab.config.source import Source
from tangentlab.data.dataset import NO_LABEL, Dataset, Index, numbered
from tangentlab.data.kinds import Kind
from tangentlab.data.kinds.spectra import SHORTEST_AXIS, positions_in
from tangentlab.data.kinds.table import Table, category_codes
from tangentlab.data.read.members import is_archive
from tangentlab.data.read.names import KNOWN, NAMES, plain
from tangentlab.data.read.selection import selected
from tangentlab.data.read.tables import folders
from tangentlab.data.read.tables.column import Column
from tangentlab.data.read.tables.header import LONG_AXIS, is_ordered
from tangentlab.data.read.tables.roles import MOST_CLASSES, Assignment, assign, likely_labels
from tangentlab.data.read.tables.sheet import TRANSPOSED, Sheet, parsed
from tangentlab.errors import InputError, first_few
from tangentlab.numerics import Array

HINTED = 100  # of a wide table, the last columns are looked at for labels


def open_sheet(path: Path, source: Source, columns: list[str] | None = None) -> Sheet:
    if path.is_dir():
        return folders.partitioned(path, source)
    given = [getattr(source, role) for role in NAMES if getattr(source, role)]
    known = KNOWN | {name.lower() for name in given + (columns or [])}
    return parsed(path, source, known)


def read(source: Source, like: Kind | None) -> Dataset:
    path = source.place
    if is_archive(path) or (path.is_dir() and not folders.is_partitioned(path)):
        return folders.read(source, like)
    if like:
        from tangentlab.data.read.tables.new import read_new

        return read_new(source, like)
    try:
        dataset = from_sheet(open_sheet(path, source), source)
    except InputError:
        if spectra := _spectra_in_columns(source):
            return spectra
        raise
    return dataset if dataset.index.labels else _spectra_in_columns(source) or dataset


def _spectra_in_columns(source: Source) -> Dataset | None:
    """Only with labels: without them, a log of some sensors over time would look the same."""
    if source.samples_in or source.kind not in (None, "spectra") or not starts_with_axis(source):
        return None
    with suppress(InputError):
        across = replace(source, samples_in="columns")
        turned = from_sheet(open_sheet(source.place, across), across)
        if turned.index.labels and len(positions_in(turned.kind.columns)) >= SHORTEST_AXIS:
            index = replace(turned.index, found=turned.index.found | {"samples_in": "columns"})
            return replace(turned, index=index.noting("Each column is a sample."))
    return None


def starts_with_axis(source: Source) -> bool:
    """Whether the first column, below any rows of names, runs like wavelengths."""
    with suppress(InputError):
        first = open_sheet(source.place, replace(source, header="none")).columns[0]
        values = max((first.numbers(mark) for mark in ".,"), key=lambda v: np.isfinite(v).sum())
        axis = values[np.isfinite(values)]
        return len(axis) >= SHORTEST_AXIS and is_ordered(axis) and axis[0] not in (0, 1)
    return False


def from_sheet(sheet: Sheet, source: Source) -> Dataset:
    columns = assign(sheet, source)
    roles, splits, features, categories, unused = columns
    if not features:
        raise InputError(
            f"no column holds features; there are {first_few(sheet.names)}. Give columns of "
            "numbers, separated by commas, semicolons or tabs."
        )
    values = feature_values(sheet, features, categories, source)
    labels = _labels(sheet, roles["label"], source) if "label" in roles else None
    ids = sample_ids(sheet, roles.get("id"), source)
    found = {role: column.name for role, column in roles.items() if column.name}
    if "id" in roles and ids != roles["id"].texts:
        found.pop("id", None)
    ignored = [column.name for column in unused if column.name]
    lists = {
        "ignore": source.ignore + ignored if ignored else [],
        "categories": [column.name for column in categories if column.name],
    }
    index = Index(
        ids=ids,
        labels=_labels_elsewhere(source, len(values)) or labels,
        groups=sheet.complete(roles["group"]) if "group" in roles else None,
        extra={column.name: column.texts for column in splits},
        notes=sheet.notes + _notes(sheet, columns, source),
        found=sheet.found | found | {key: names for key, names in lists.items() if names},
    )
    names = {column: column.name or str(sheet.columns.index(column) + 1) for column in features}
    kind = Table(
        len(names),
        categories=[names[column] for column in categories],
        columns=list(names.values()),
        column_major=bool(source.column_major),
    )
    return selected(Dataset(values, index, kind), source)


def feature_values(
    sheet: Sheet,
    features: list[Column],
    categories: list[Column],
    source: Source,
    usual_mark: str | None = None,
) -> Array:
    coded = set(categories)
    values = sheet.numbers([c for c in features if c not in coded], source.decimal, usual_mark)
    if coded:
        numbers = iter(values)
        values = np.array(
            [category_codes(c.texts) if c in coded else next(numbers) for c in features]
        )
    return values.T


def sample_ids(sheet: Sheet, column: Column | None, source: Source) -> list[str]:
    """Names that were only guessed to be such are numbered where they repeat."""
    if column is None:
        return numbered(len(sheet.lines))
    if source.id or plain(column.name) == "id":
        return sheet.complete(column)
    seen, ids = Counter[str](), []
    for name in sheet.complete(column):
        seen[name] += 1
        ids.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return ids


def _labels(sheet: Sheet, column: Column, source: Source) -> list[str]:
    labels = ["" if cell in NO_LABEL else cell for cell in column.texts]
    sizes = Counter(filter(None, labels))
    if column.is_numeric and len(sizes) > MOST_CLASSES and _is_measured(column, sizes, source):
        raise InputError(
            f"column {column.name!r} holds {len(sizes)} different numbers, so it is a measurement "
            "and not a class. Name another with `label`, sort its values into a few classes, or "
            "give `label: none`."
        )
    whole = {label: re.sub(r"^(-?\d+)[.,]0+$", r"\1", label) for label in sizes}
    respelled = len(set(whole.values())) < len(whole)
    return [whole.get(label, "") for label in labels] if respelled else labels


def _is_measured(column: Column, sizes: Counter[str], source: Source) -> bool:
    """Many of its values occur once, and they are not a count of the classes."""
    if 3 * sum(size == 1 for size in sizes.values()) < len(sizes):
        return False
    if not column.is_whole:
        return all(re.fullmatch(r"[-+\d.,eE]+", label) for label in sizes)
    values = column.numbers()
    return not source.label and bool(np.nanmax(values) - np.nanmin(values) >= len(sizes))


def _labels_elsewhere(source: Source, count: int) -> list[str] | None:
    if source.labels is None or source.labels == "none":
        return None
    if not Path(source.labels).is_file():
        raise InputError(f"there is no file {source.labels!r}. Name a column with `label`.")
    from tangentlab.data.read.matrices.samples import labels_in_file

    labels = labels_in_file(Path(source.labels), source, {count})
    if len(labels) != count:
        raise InputError(f"it has {count} rows and {len(labels)} labels. Give one for each row.")
    return labels


def _notes(sheet: Sheet, columns: Assignment, source: Source) -> list[str]:
    notes = [f"The {role} is column {column.name!r}." for role, column in columns.roles.items()]
    notes += [f"Column {column.name!r} is a split, not a feature." for column in columns.splits]
    if shown := [c.name for c in columns.unused if c.name or not c.is_empty]:
        notes.append(
            f"Not features, being text, ids, row numbers or empty: {first_few(shown, 20)}. "
            "`features` lists the columns to use, and `group` names one whose samples belong "
            "together."
        )
    if source.ignore:
        notes.append(f"Left out by `ignore`: {first_few(source.ignore, 20)}.")
    if not {"label", "labels", "label_pattern"} & {*source.changed(), *columns.roles}:
        likely = [column.name for column in likely_labels(columns.features[::-1][:HINTED])]
        hint = f", as {first_few(likely)} might" if likely else ""
        inside = " `label_pattern` takes them from the names." if "id" in columns.roles else ""
        notes.append(
            f"Found no labels. If a column holds them{hint}, name it with `label`.{inside}"
        )
        axis = sheet.columns[0].numbers(str(sheet.found.get("decimal", ".")))
        if len(axis) > LONG_AXIS and is_ordered(axis) and axis[0] not in (0, 1):
            notes.append(f"The first column runs like an axis. {TRANSPOSED}")
    return notes
