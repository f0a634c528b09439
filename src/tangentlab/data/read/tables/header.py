"""Finding a table's header: below any title, and only if there is one."""

from collections import Counter
from collections.abc import Collection
from typing import Any

import numpy as np

from tangentlab.data.dataset import text
from tangentlab.data.read.tables.cells import Row, filled
from tangentlab.data.read.tables.numerals import is_missing, is_quantity, number
from tangentlab.errors import InputError
from tangentlab.numerics import Array

LONG_AXIS = 8


def usual_width(rows: list[Row]) -> int:
    counts = Counter(filled(row.cells) for row in rows)
    return max(counts, key=lambda width: (counts[width] * width, width))


def find_header(rows: list[Row], given: Any, known: Collection[str]) -> tuple[Row | None, int]:
    """The header, if there is one, and the number of the table's first row after it."""
    if given == "none":
        return None, rows[0].number
    if given is not None:
        for row in rows:
            if row.number == given:
                return row, given + 1
        raise InputError(f"header: row {given} is empty or too far down. Give the names' row.")
    width = usual_width(rows)
    start = next((at for at in range(len(rows)) if not _is_title(rows[at : at + 2], width)), 0)
    row, *below = rows[start:]
    return (row, row.number + 1) if _is_header(row, below, known) else (None, row.number)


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
    values = np.array([np.fmax(number(cell, "."), number(cell, ",")) for cell in row.cells])
    return values[np.isfinite(values)]


def _is_ordered(values: Array) -> bool:
    steps = np.diff(values)
    return bool(steps.size and ((steps > 0).all() or (steps < 0).all()))


def _is_header(row: Row, below: list[Row], known: Collection[str]) -> bool:
    named = any(text(cell).lower() in known for cell in row.cells if not is_quantity(cell))
    if row.number == 0 or named:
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
    if not _is_ordered(own):
        return False
    axis = own.size > LONG_AXIS or own.tolist() == list(range(own.size))
    alone = not any(_is_ordered(_numbers(other)) for other in below[:3])
    return (axis and alone) or _words(row) > _words(below[0]) or _heads_labels(row, below)


def _heads_labels(row: Row, below: list[Row]) -> bool:
    """Whether a word stands once above a column in which words repeat."""
    for column, cell in enumerate(row.cells):
        words = Counter(text(other.cells[column]) for other in below if column < len(other.cells))
        is_word = not (is_missing(cell) or is_quantity(cell))
        if is_word and text(cell) not in words and 0 < 2 * len(words) <= len(below):
            return True
    return False
