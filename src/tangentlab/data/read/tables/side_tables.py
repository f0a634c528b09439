"""Tables that say something about samples which are kept elsewhere: labels, and eye centres."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

from tangentlab.config.source import Source
from tangentlab.data.dataset import NO_LABEL, Index
from tangentlab.data.read.members import tidy
from tangentlab.data.read.selection import spellings
from tangentlab.data.read.tables.column import Column
from tangentlab.data.read.tables.roles import named_roles, split_columns
from tangentlab.data.read.tables.samples import open_sheet
from tangentlab.data.read.tables.sheet import Sheet
from tangentlab.errors import InputError, first_few, located
from tangentlab.numerics import Array


def with_label_table(index: Index, source: Source) -> Index:
    """Add each image's label, and its group and split where the table has them."""
    with located(source.labels):
        sheet = open_sheet(Path(str(source.labels)), source)
        key, rows = _joined(index.ids, sheet, source)
        roles = named_roles(sheet, replace(source, id="none"), [key])
        splits = split_columns(sheet, (c for c in sheet.columns if c not in roles.values()))
        label = _label_column(sheet, roles, [c for c in sheet.columns if c not in (key, *splits)])
        group, unused = roles.get("group", label), len(sheet.lines) - len(rows)
        notes = [f"{unused} row(s) of the labels name no image that is read."] if unused else []
        return replace(
            index,
            labels=["" if label.texts[row] in NO_LABEL else label.texts[row] for row in rows],
            groups=index.groups if group is label else sheet.complete(group, rows),
            extra={column.name: sheet.complete(column, rows) for column in splits},
            notes=index.notes + notes,
        )


def labels_in_order(path: Path, source: Source, counts: set[int]) -> list[str]:
    """A column of labels, whose length tells whether its first row is a header."""
    options = Source(label=source.label, encoding=source.encoding)
    sheet = open_sheet(path, replace(options, header="none"))
    if len(sheet.lines) not in counts and len(sheet.lines) - 1 in counts:
        sheet = open_sheet(path, replace(options, header=sheet.lines[0]))
    label = _label_column(sheet, named_roles(sheet, options, ()), sheet.columns)
    return ["" if cell in NO_LABEL else cell for cell in label.texts]


def _label_column(sheet: Sheet, roles: dict[str, Column], columns: list[Column]) -> Column:
    if "label" in roles:
        return roles["label"]
    found = [column for column in columns if column not in roles.values()] or columns
    if len(found) != 1:
        raise InputError(
            f"its columns are {first_few(sheet.names)}. Name the labels' with `label`."
        )
    return found[0]


def read_eyes(names: list[str], source: Source) -> dict[str, Array]:
    """For each image, x and y of one eye and then of the other. NaN where a cell is empty."""
    with located(source.eyes):
        options = Source(encoding=source.encoding)
        sheet = open_sheet(Path(str(source.eyes)), options)
        key, rows = _joined(names, sheet, options)
        columns = [c for c in sheet.columns if c is not key and c.is_numeric]
        if len(columns) != 4:
            raise InputError(
                f"it has {len(columns)} columns of numbers. Give the image's name, and then "
                "left_x, left_y, right_x, right_y."
            )
        xs, ys = (
            [c for c in columns if re.search(rf"^{axis}|{axis}\W*\d?$", c.name.lower())]
            for axis in "xy"
        )
        if len(xs) == len(ys) == 2 and {*xs, *ys} == set(columns):
            columns = [xs[0], ys[0], xs[1], ys[1]]
        return dict(zip(names, sheet.numbers(columns, source.decimal).T[rows], strict=True))


def _joined(names: list[str], sheet: Sheet, source: Source) -> tuple[Column, list[int]]:
    """The column that names the images, and each image's row."""
    forms = Counter(form for name in names for form in set(spellings(name)))

    def shortened(cell: str) -> str:
        """A table may give more of an image's folders than its name here has."""
        return next((tail for tail in spellings(tidy(cell))[::2] if tail in forms), cell)

    cells = {column: [shortened(cell) for cell in column.texts] for column in sheet.columns}
    key = max(cells, key=lambda column: len(forms.keys() & cells[column]))
    key = sheet.named(source.id, "id") if source.id else key
    counts, row_of = Counter(cells[key]), {cell: row for row, cell in enumerate(cells[key])}
    found = [next((form for form in spellings(name) if form in row_of), "") for name in names]
    missing = [name for name, form in zip(names, found, strict=True) if not form]
    if missing:
        raise InputError(
            f"it has no row for {first_few(missing)}. Add rows, or leave those out with `samples`."
        )
    unclear = [form for form, uses in Counter(found).items() if uses > 1 or counts[form] > 1]
    if unclear:
        raise InputError(
            f"{first_few(unclear)} fit several rows or images. "
            "Give each image one row, with its folder."
        )
    return key, [row_of[form] for form in found]
