"""Tables that say something about samples which are kept elsewhere: labels, and eye centres."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

from tangentlab.config.source import Source
from tangentlab.data.dataset import Index
from tangentlab.data.read.members import tidy
from tangentlab.data.read.selection import spellings
from tangentlab.data.read.tables.columns import named_roles, open_sheet, split_columns
from tangentlab.data.read.tables.sheet import Sheet
from tangentlab.errors import InputError, first_few, located
from tangentlab.numerics import Array


def with_label_table(index: Index, source: Source) -> Index:
    """Add each image's label, and its group and split where the table has them."""
    with located(source.labels):
        sheet = open_sheet(Path(str(source.labels)), source)
        _, texts, lines = sheet.read([], range(len(sheet.names)))
        key, rows = _joined(index.ids, sheet, texts, source)
        splits = split_columns(sheet)
        roles = named_roles(sheet, replace(source, id="none"), {key, *splits})

        def pick(column: int) -> list[str]:
            cells = [texts[column][row] for row in rows]
            return sheet.complete(column, cells, [lines[row] for row in rows])

        others = [column for column in texts if column != key and column not in splits]
        label = _label_column(sheet, roles, others)
        unused = len(lines) - len(rows)
        notes = [f"{unused} row(s) of the labels name no image that is read."] if unused else []
        return replace(
            index,
            labels=pick(label),
            groups=pick(roles["group"]) if roles.get("group", label) != label else index.groups,
            extra={sheet.names[column]: pick(column) for column in splits},
            notes=index.notes + notes,
        )


def labels_in_order(path: Path, source: Source, counts: set[int]) -> list[str]:
    """A column of labels, whose length tells whether its first row is a header."""
    options = Source(label=source.label, encoding=source.encoding)
    sheet = open_sheet(path, replace(options, header="none"))
    rows = list(sheet.rows())
    if len(rows) not in counts and len(rows) - 1 in counts:
        sheet = open_sheet(path, replace(options, header=rows[0].number))
    columns = list(range(len(sheet.names)))
    label = _label_column(sheet, named_roles(sheet, options, set()), columns)
    _, texts, lines = sheet.read([], [label])
    return sheet.complete(label, texts[label], lines)


def _label_column(sheet: Sheet, roles: dict[str, int], columns: list[int]) -> int:
    if "label" in roles:
        return roles["label"]
    found = [column for column in columns if column not in roles.values()] or columns
    if len(found) != 1:
        raise InputError(
            f"its columns are {first_few(sheet.names)}. Name the labels' with `label`."
        )
    return found[0]


def read_eyes(names: list[str], source: Source) -> dict[str, Array]:
    """For each image, x and y of one eye and then of the other."""
    with located(source.eyes):
        options = Source(encoding=source.encoding, decimal=source.decimal)
        sheet = open_sheet(Path(str(source.eyes)), options)
        _, texts, _ = sheet.read([], range(len(sheet.names)))
        key, rows = _joined(names, sheet, texts, options)
        columns = [c for c in texts if c != key and sheet.is_numeric(c)]
        if len(columns) != 4:
            raise InputError(
                f"it has {len(columns)} columns of numbers. Give the image's name, and then "
                "left_x, left_y, right_x, right_y."
            )
        by_axis = [
            [c for c in columns if re.search(rf"^{axis}|{axis}\W*\d?$", sheet.names[c].lower())]
            for axis in "xy"
        ]
        if sorted(by_axis[0] + by_axis[1]) == columns and len(by_axis[0]) == 2:
            columns = [column for pair in zip(*by_axis, strict=True) for column in pair]
        values, _, _ = sheet.read(columns, [], gaps=True)
        return dict(zip(names, values[rows], strict=True))


def _joined(
    names: list[str], sheet: Sheet, texts: dict[int, list[str]], source: Source
) -> tuple[int, list[int]]:
    """The column that names the images, and each image's row."""
    forms = Counter(form for name in names for form in set(spellings(name)))

    def shortened(cell: str) -> str:
        """A table may give more of an image's folders than its name here has."""
        return next((tail for tail in spellings(tidy(cell))[::2] if tail in forms), cell)

    cells = {column: [shortened(cell) for cell in texts[column]] for column in texts}
    key = max(cells, key=lambda column: len(forms.keys() & cells[column]))
    key = sheet.position(source.id, "id") if source.id else key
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
