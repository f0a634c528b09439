"""A table's header and body, and its columns as text or as numbers."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

import numpy as np

from tangentlab.config.source import Source
from tangentlab.data.dataset import numbered, text
from tangentlab.data.read.limits import check_values
from tangentlab.data.read.tables.cells import HEAD, Row, filled, rows_of, separator_of
from tangentlab.data.read.tables.header import find_header, usual_width
from tangentlab.data.read.tables.numerals import decimal_mark, is_missing, is_quantity, number
from tangentlab.errors import InputError, first_few
from tangentlab.numerics import Array

BLOCK_CELLS = 2**16
CELLS_REPORTED = 5


class Sheet:
    """Only the first rows stay in memory. With no header, columns are named 1, 2, …

    known: names, in lower case, that mark a row as the header even if its others are numbers.
    """

    def __init__(self, path: Path, source: Source, known: Collection[str] = ()) -> None:
        self._path, self._source = path, source
        rows = list(islice(rows_of(path, source), HEAD))
        if not rows:
            raise InputError("this table is empty. Give a row for each sample.")
        header, first = find_header(rows, source.header, known)
        self.has_header, self._first, self._is_short = header is not None, first, len(rows) < HEAD
        above = [row for row in rows if row.number < (header.number if header else first)]
        self.notes = [f"Skipped {len(above)} row(s) above the table."] if above else []
        if header is None:
            self.notes.append("There is no header, so the columns are numbered; see `header`.")
        elif any(map(is_quantity, header.cells)):
            self.notes.append(f"Row {header.number} is taken as the header; see `header`.")
        head = [row for row in rows if row.number >= first]
        if not head:
            raise InputError("this table has a header and no rows. Give a row for each sample.")
        width = max(usual_width(head), filled(header.cells) if header else 0)
        self.names = [text(c) for c in _padded(header, width).cells] if header else numbered(width)
        self._check_header(header, head)
        self.head = [self._fitted(row) for row in head]

    def _check_header(self, header: Row | None, head: list[Row]) -> None:
        repeated = [name for name, count in Counter(self.names).items() if name and count > 1]
        if repeated:
            raise InputError(f"several columns are named {first_few(repeated)}. Rename them.")
        if header and len(header.cells) < len(self.names):
            raise InputError(
                f"the header, row {header.number}, has {len(header.cells)} cells, and row "
                f"{head[0].number} has {len(head[0].cells)}. Name every column, put numbers with "
                "a comma in quotes, or give the header's row with `header`."
            )

    def _fitted(self, row: Row) -> Row:
        width = len(self.names)
        if len(row.cells) > width and filled(row.cells) > width:
            raise InputError(
                f"row {row.number} has {filled(row.cells)} cells, and the table has {width} "
                "columns. Remove the rest, or put cells that hold the separator in quotes."
            )
        return row if len(row.cells) == width else _padded(row, width)

    def rows(self) -> Iterator[Row]:
        if self._is_short:
            return iter(self.head)
        rows = rows_of(self._path, self._source)
        return (self._fitted(row) for row in rows if row.number >= self._first)

    def position(self, name: str, key: str) -> int:
        for names, wanted in (self.names, name), ([n.lower() for n in self.names], name.lower()):
            if wanted in names:
                return names.index(wanted)
        raise InputError(
            f"{key}: there is no column {name!r}. There are {first_few(self.names, 20)}."
        )

    def first_cells(self, column: int) -> list[str]:
        return [text(row.cells[column]) for row in self.head]

    def is_numeric(self, column: int) -> bool:
        cells = [row.cells[column] for row in self.head]
        present = [cell for cell in cells[:: len(cells) // 40 + 1] if not is_missing(cell)]
        return (
            2 * sum(map(is_quantity, present)) >= len(present) if present else any(map(text, cells))
        )

    def read(
        self, numeric: Sequence[int], textual: Collection[int], gaps: bool = False
    ) -> tuple[Array, dict[int, list[str]], list[int]]:
        """The numbers as a matrix, the texts by column, and each row's number in the file."""
        mark = self._source.decimal or decimal_mark(
            ((row.number, [row.cells[column] for column in numeric]) for row in self.rows()),
            separator_of(self._path, self._source),
        )
        rows, blocks, lines = self.rows(), [], list[int]()
        texts: dict[int, list[str]] = {column: [] for column in textual}
        while block := list(islice(rows, BLOCK_CELLS // len(self.names) + 1)):
            blocks.append(self._numbers(block, numeric, mark, gaps))
            lines += [row.number for row in block]
            check_values(len(lines) * len(numeric), "the table")
            for column, cells in texts.items():
                cells += [text(row.cells[column]) for row in block]
        return np.concatenate(blocks), texts, lines

    def _numbers(self, block: list[Row], columns: Sequence[int], mark: str, gaps: bool) -> Array:
        cells = [[row.cells[column] for column in columns] for row in block]
        values = None
        with suppress(ValueError, TypeError, AttributeError):
            plain = cells if mark == "." else [list(map(_with_point, row)) for row in cells]
            values = np.array(plain, dtype=float)
        if values is None:
            values = np.array([[number(cell, mark) for cell in row] for row in cells])
        faults = [
            f"row {block[row].number}, column {self.names[columns[at]] or columns[at] + 1!r} "
            + (f"holds {cell!r}" if (cell := text(cells[row][at])) else "is empty")
            for row, at in np.argwhere(~np.isfinite(values))[:CELLS_REPORTED].tolist()
            if not gaps or text(cells[row][at])
        ]
        if faults:
            raise InputError(
                f"{'; '.join(faults)}. Features are plain numbers, here with {mark!r} before the "
                "decimals. Correct the cells, remove the rows, or list the column under `ignore`."
            )
        return values

    def complete(self, column: int, cells: list[str], lines: list[int]) -> list[str]:
        """The cells of a column that may have no gaps."""
        if "" in cells:
            raise InputError(
                f"row {lines[cells.index('')]}, column {self.names[column]!r} is empty. "
                "Fill it in, or remove the row."
            )
        return cells


def _with_point(cell: str) -> str:
    """A cell with a decimal comma, as `float` takes it. One with a point is left to `number`."""
    return "" if "." in cell else cell.replace(",", ".")


def _padded(row: Row, width: int) -> Row:
    return Row(row.number, [*row.cells[:width], *[""] * (width - len(row.cells))])
