"""Finding a table's header: below any title, and only if there is one."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from itertools import takewhile
from typing import Any, NamedTuple

import numpy as np

from tangentlab.catalogue.values import Settings
from tangentlab.data.dataset import numbered, text
from tangentlab.data.read.tables.cells import Row, filled
from tangentlab.data.read.tables.numerals import is_missing, is_quantity, number
from tangentlab.errors import InputError
from tangentlab.numerics import Array

LONG_AXIS = 8
ROW_NAMES = "row.names"


class Header(NamedTuple):
    """first: the number of the first sample's row. remarks: notes, and the keys worked out."""

    names: list[str]
    first: int
    exists: bool
    remarks: tuple[list[str], Settings]


def usual_width(rows: list[Row]) -> int:
    counts = Counter(filled(row.cells) for row in rows)
    return max(counts, key=lambda width: (counts[width] * width, width))


def without_tab_runs(rows: list[Row]) -> list[Row]:
    """Where tabs were typed to line columns up, several are one separator, and leave no gap."""
    closed = [Row(row.number, [cell for cell in row.cells if cell]) for row in rows]

    def alike(widths: Iterable[int]) -> int:
        return max(Counter(widths).values(), default=0)

    as_written = max(alike(len(r.cells) for r in rows), alike(filled(r.cells) for r in rows))
    return closed if alike(len(row.cells) for row in closed) > as_written else rows


def find_header(
    rows: list[Row], given: Any, known: Collection[str], separator: str | None
) -> Header:
    """rows: the file's first."""
    top, rows = rows[0].number, _without_comments(rows, given)
    header, body = _divided(rows, given, known)
    if header is None and given is None and _is_units(body[1:]) and not _numbers(body[0]).size:
        header = body.pop(0)
    if not body:
        raise InputError("this table has a header and no rows. Give a row for each sample.")
    start, width = (header or body[0]).number, usual_width(body)
    notes = [f"Skipped what is above row {start}."] if start > top else []
    if header is None:
        notes.append("There is no header, so the columns are numbered; see `header`.")
        found: Settings = {"header": "none"} if start == top else {}
        return Header(numbered(width), start, False, (notes, found))
    if doubtful := any(map(is_quantity, header.cells)):
        notes.append(f"Row {header.number} is taken as the header; see `header`.")
    if _is_units(body):
        notes.append(f"Row {body.pop(0).number} holds units, and is not a sample.")
    if _is_second_axis(header, body):
        notes.append(f"Row {body.pop(0).number} is a second axis, not a sample.")
    names = [text(cell) for cell in header.cells][: max(width, filled(header.cells))]
    if len(names) == width - 1 and _has_row_names(body, separator):
        names.insert(0, ROW_NAMES)
    if len(names) < width:
        raise InputError(
            f"the header, row {header.number}, has {len(names)} cells, and row {body[0].number} "
            f"has {len(body[0].cells)}. Name every column, put numbers with a comma in quotes, or "
            "give the header's row with `header`."
        )
    found = {"header": start} if doubtful or start > top else {}
    return Header(names, body[0].number, True, (notes, found))


def _without_comments(rows: list[Row], given: Any) -> list[Row]:
    """Of the lines with a # on top, the last may hold the names, as NumPy writes them."""
    marked = list(takewhile(lambda row: re.match(r"#(?!\S*[!?]$|N/A)", text(row.cells[0])), rows))
    below = rows[len(marked) :]
    if not marked or not below:
        return rows
    number, (first, *others) = next((row for row in marked if row.number == given), marked[-1])
    name, width = text(first).lstrip("# "), usual_width(below)
    cells = others if not name and filled(others) == width else [name or first, *others]
    return [Row(number, cells), *below] if filled(cells) == width or number == given else below


def _divided(rows: list[Row], given: Any, known: Collection[str]) -> tuple[Row | None, list[Row]]:
    if given == "none":
        return None, rows
    if given is not None:
        for at, row in enumerate(rows):
            if row.number == given:
                return row, rows[at + 1 :]
        raise InputError(f"header: row {given} is empty or too far down. Give the names' row.")
    width = usual_width(rows)
    start = next((at for at in range(len(rows)) if not _is_title(rows[at : at + 2], width)), 0)
    row, *below = rows[start:]
    return (row, below) if _is_header(row, below, known) else (None, rows[start:])


def _has_row_names(body: list[Row], separator: str | None) -> bool:
    """R leaves them out of the header. An unquoted decimal comma also makes rows longer."""
    split_number = separator == "," and all(text(row.cells[-1]).isdecimal() for row in body)
    return len({row.cells[0] for row in body}) == len(body) and not split_number


def _is_units(rows: list[Row]) -> bool:
    """Whether the first is only dashes, or only words above rows of only numbers."""
    if len(rows) > 2 and {text(cell) for cell in rows[0].cells} - {""} == {"-"}:
        return True
    only_words = len(rows) > 2 and _words(rows[0]) > 1 and not _numbers(rows[0]).size
    return only_words and not any(_words(row) or not _numbers(row).size for row in rows[1:10])


def _is_second_axis(header: Row, body: list[Row]) -> bool:
    """Below wavelengths, say, their wavenumbers: in order, and far from every sample."""
    if len(body) < 3 or (axis := _numbers(header)).size <= LONG_AXIS or not is_ordered(axis):
        return False
    own, *others = (_numbers(row)[-axis.size :] for row in body[:10])
    steps, rest = np.diff(own), np.concatenate(others)
    if not (rest.size and steps.any() and ((steps >= 0).all() or (steps <= 0).all())):
        return False
    apart = (own < rest.min()) | (own > rest.max())
    return bool(apart.mean() > 0.5 and not any(map(is_ordered, others)))


def _words(row: Row) -> int:
    return sum(not (is_missing(cell) or is_quantity(cell)) for cell in row.cells)


def _is_title(pair: list[Row], width: int) -> bool:
    """Half empty, or short and above a wordier row."""
    row, below = pair[0], pair[-1]
    if _numbers(row).size > 1:
        return False
    sparse = 2 * sum(bool(text(cell)) for cell in row.cells) <= width
    return sparse or (filled(row.cells) < width and _words(below) > _words(row))


def _numbers(row: Row) -> Array:
    readings = (np.array([number(cell, mark) for cell in row.cells]) for mark in ".,")
    return max((values[np.isfinite(values)] for values in readings), key=len)


def is_ordered(values: Array) -> bool:
    steps = np.diff(values)
    return bool(steps.size and ((steps > 0).all() or (steps < 0).all()))


def _is_header(row: Row, below: list[Row], known: Collection[str]) -> bool:
    named = any(text(cell).lower() in known for cell in row.cells if not is_quantity(cell))
    if named:
        return True
    own = _numbers(row)
    if not below:
        return not own.size
    under = _numbers(below[0])
    if 2 * (own.size + sum(map(is_missing, row.cells[: filled(below[0].cells)]))) < under.size:
        return True
    if not own.size:
        return bool(under.size and _words(row) > _words(below[0])) or _heads_labels(row, below)
    # The names can be numbers: a spectrum's wavelengths, or the 0, 1, 2 of a data frame.
    if not is_ordered(own):
        return False
    axis = own.size > LONG_AXIS or own.tolist() == list(range(own.size))
    samples = below[1:4] if own.size > LONG_AXIS and len(below) > 2 else below[:3]
    alone = not any(is_ordered(_numbers(other)) for other in samples)
    return (axis and alone) or _words(row) > _words(below[0]) or _heads_labels(row, below)


def _heads_labels(row: Row, below: list[Row]) -> bool:
    """Whether a word stands once above a column in which words repeat."""
    for column, cell in enumerate(row.cells):
        words = Counter(text(other.cells[column]) for other in below if column < len(other.cells))
        is_word = not (is_missing(cell) or is_quantity(cell))
        if is_word and text(cell) not in words and 0 < 2 * len(words) <= len(below):
            return True
    return False
