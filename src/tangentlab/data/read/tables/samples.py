"""A table of samples, for training or for a trained model."""

from dataclasses import replace
from pathlib import Path

from tangentlab.config.source import Source
from tangentlab.data.dataset import Dataset, Index, numbered
from tangentlab.data.kinds import Kind, positions
from tangentlab.data.kinds.table import Table
from tangentlab.data.read.selection import selected
from tangentlab.data.read.tables.columns import (
    KNOWN,
    Columns,
    assign,
    counts_rows,
    is_bookkeeping,
    likely_labels,
    named_roles,
    naming,
    open_sheet,
    plain,
)
from tangentlab.data.read.tables.numerals import is_quantity
from tangentlab.data.read.tables.sheet import Sheet
from tangentlab.errors import InputError, first_few


def read(source: Source, like: Kind | None) -> Dataset:
    path = source.place
    if like:
        return _new_samples(open_sheet(path, source, like.columns), source, like)
    sheet = open_sheet(path, source)
    columns = assign(sheet, source)
    roles, splits, numeric, unused = columns
    values, texts, lines = sheet.read(numeric, {*roles.values(), *splits, *unused})
    for column in unused:
        # Empty in the first rows and numbers further down: a feature with gaps.
        if not any(sheet.first_cells(column)) and any(map(is_quantity, texts[column])):
            sheet.complete(column, texts[column], lines)
    kept = [
        bool(source.features) or not counts_rows(sheet.names[column], values[:, at])
        for at, column in enumerate(numeric)
    ]
    features = [column for column, keep in zip(numeric, kept, strict=True) if keep]
    if not features:
        raise InputError(
            f"no column holds features; there are {first_few(sheet.names)}. Give columns of "
            "numbers, separated by commas, semicolons or tabs."
        )
    cells = {role: sheet.complete(column, texts[column], lines) for role, column in roles.items()}
    index = Index(
        ids=cells.get("id") or numbered(len(values)),
        labels=_labels_elsewhere(source, len(values)) or cells.get("label"),
        groups=cells.get("group"),
        extra={sheet.names[column]: texts[column] for column in splits},
        notes=_notes(sheet, columns, features, source),
    )
    names = [sheet.names[column] or str(column + 1) for column in features]
    kind = Table(len(names), columns=names, column_major=bool(source.column_major))
    return selected(Dataset(values if all(kept) else values[:, kept], index, kind), source)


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


def _notes(sheet: Sheet, columns: Columns, features: list[int], source: Source) -> list[str]:
    names = sheet.names
    notes = [f"The {role} is column {names[column]!r}." for role, column in columns.roles.items()]
    notes += [f"Column {names[column]!r} is a split, not a feature." for column in columns.splits]
    unused = sorted({*columns.unused, *columns.numeric} - set(features))
    if shown := [
        names[column] for column in unused if names[column] or any(sheet.first_cells(column))
    ]:
        notes.append(
            f"Not features, being text, ids or row numbers: {first_few(shown, 20)}. `features` "
            "lists the columns to use, and `group` names one whose samples belong together."
        )
    if not {"label", "labels", "label_pattern"} & {*source.changed(), *columns.roles}:
        likely = likely_labels(sheet, features)
        hint = f", as {first_few(likely)} might" if likely else ""
        notes.append(f"Found no labels. If a column holds them{hint}, name it with `label`.")
    return sheet.notes + notes


def _new_samples(sheet: Sheet, source: Source, like: Kind) -> Dataset:
    """Only the model's columns are read, so the others may hold anything."""
    wanted, everything = like.columns, range(len(sheet.names))
    if wanted and (sheet.has_header or len(everything) > len(wanted)):
        numeric = positions(wanted, sheet.names)
        roles = named_roles(sheet, replace(source, label="none", group="none"), set(numeric))
    else:
        wanted, roles = [], named_roles(sheet, source, set())
        free = (c for c in everything if c not in roles.values() and sheet.is_numeric(c))
        numeric = [column for column in free if not is_bookkeeping(sheet, column)]
    spare = (c for c in everything if c not in numeric and plain(sheet.names[c]) not in KNOWN)
    ids = [roles["id"]] if "id" in roles else [] if source.id else naming(sheet, spare)[:1]
    values, texts, lines = sheet.read(numeric, ids)
    names = sheet.complete(ids[0], texts[ids[0]], lines) if ids else numbered(len(values))
    return Dataset(values, Index(names), Table(len(numeric), columns=wanted))
