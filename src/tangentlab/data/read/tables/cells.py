"""The rows of delimited text or of a workbook."""

import csv
import io
import re
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import islice, zip_longest
from typing import Any, BinaryIO, NamedTuple

from tangentlab.data.dataset import text
from tangentlab.data.read.limits import check_unpacked
from tangentlab.data.read.tables.numerals import is_quantity
from tangentlab.errors import InputError, first_few
from tangentlab.numerics import Array

SEPARATORS = "\t;,| "
HEAD = 200
FIRST_CELLS = 5  # of a column, which mostly tell how its numbers are written
DECIMAL = re.compile(r"-?\d+\.\d{2,}(e[-+]?\d+)?")
UNCALCULATED = rb'<c r="(\w+)"(?![^>]*t="str")[^>]*><f[^>]*>[^<]*</f>(<v ?/>|<v></v>)?</c>'

Opener = Callable[[], BinaryIO]


class Row(NamedTuple):
    """number: as an editor or a spreadsheet shows it."""

    number: int
    cells: Sequence[Any]


def filled(cells: Sequence[Any]) -> int:
    """How many cells there are, up to the last that holds something."""
    count = len(cells)
    while count and not text(cells[count - 1]):
        count -= 1
    return count


class Delimited:
    def __init__(self, opened: Opener, encoding: str | None) -> None:
        self._opened, self._encoding = opened, encoding
        self.head = list(islice(self._lines(), HEAD))
        if any("\0" in line for line in self.head):
            raise UnicodeError
        self.separator = max(SEPARATORS, key=self._evenness)

    def _lines(self) -> Iterator[str]:
        with io.TextIOWrapper(self._opened(), self._encoding or "utf-8-sig", newline="") as lines:
            yield from lines

    def _evenness(self, separator: str) -> float:
        """The share of lines that `separator` cuts into the usual number of cells."""
        if not any(separator in line for line in self.head):
            return 0
        widths = Counter(
            re.sub(r'"[^"]*"', "_", line).count(separator)
            if separator != " "
            else re.sub(r'"[^"]*"| +(?= )', "", line.strip()).count(" ")
            for line in self.head
            if line.strip()
        )
        share = max((count for width, count in widths.items() if width), default=0)
        # Spaces and decimal commas also occur in files that something else separates.
        return share * {" ": 0.3, ",": 0.75}.get(separator, 1) / max(1, widths.total())

    def rows(self) -> Iterator[Row]:
        """Empty rows are left out."""
        lines: list[str] = []  # those of the row that is being read

        def remembered() -> Iterator[str]:
            for line in self._lines():
                lines.append(line)
                yield line

        dialect: Any = {"delimiter": self.separator, "skipinitialspace": True}
        start = 1
        try:
            for cells in csv.reader(remembered(), **dialect):
                if len(lines) > 1:
                    next(csv.reader(lines, strict=True, **dialect))
                if filled(cells):
                    yield Row(start, cells)
                start += len(lines)
                lines.clear()
        except csv.Error:
            raise InputError(
                f"row {start} opens a quote, and does not close it. Close it."
            ) from None

    def body(self, first: int, head: list[Row], width: int) -> list[Any] | None:
        """The columns from row `first` on, many times faster, where each line is one whole row.

        head: the first of those rows.
        """
        if any(f'{self.separator} "' in line for line in self.head):
            return None
        starts = list(zip_longest(*(row.cells for row in head[:FIRST_CELLS]), fillvalue=""))[:width]
        measured = {at for at, cells in enumerate(starts) if all(map(DECIMAL.fullmatch, cells))}
        as_text = cache(lambda: self._columns(first, width, set()))
        if not (measured and (columns := self._columns(first, width, measured))):
            return as_text()
        for at in measured:
            columns[at] = Measured(columns[at], starts[at], partial(lambda n: as_text()[n], at))
        return columns

    def _columns(self, first: int, width: int, numeric: set[int]) -> Any:
        from pyarrow import ArrowInvalid, compute, csv

        types = {str(at): "float64" if at in numeric else "string" for at in range(width)}
        rows = {"skip_rows": first - 1, "column_names": list(types), "block_size": 2**22}
        options = (
            csv.ReadOptions(encoding=self._encoding or "utf8", **rows),
            csv.ParseOptions(delimiter=self.separator, ignore_empty_lines=False),
            csv.ConvertOptions(column_types=types, null_values=[""], strings_can_be_null=True),
        )
        try:
            with self._opened() as stream:
                columns = csv.read_csv(stream, *options).columns
        except ArrowInvalid:
            return None
        words = (column for at, column in enumerate(columns) if at not in numeric)
        spans_lines = any(compute.any(compute.match_substring(c, "\n")).as_py() for c in words)
        return None if spans_lines or all(column.null_count for column in columns) else columns


class Measured:
    """A column that was read as numbers. Past its first cells, its text takes a second reading."""

    def __init__(self, numbers: Any, start: Sequence[str], as_text: Callable[[], Any]) -> None:
        self._numbers, self._start, self._as_text = numbers, start, as_text

    def __len__(self) -> int:
        return len(self._numbers)

    def __getitem__(self, rows: slice) -> Any:
        is_known = rows.stop is not None and rows.stop <= len(self._start)
        return (self._start if is_known else self._as_text())[rows]

    def __array__(self, *_: Any, **__: Any) -> Array:
        return self._numbers.combine_chunks().to_numpy(zero_copy_only=False)


def workbook_rows(content: bytes, name: str | None) -> list[Row]:
    from python_calamine import CalamineWorkbook

    packed = zipfile.ZipFile(io.BytesIO(content)) if content.startswith(b"PK") else None
    check_unpacked(sum(entry.file_size for entry in packed.infolist()) if packed else 0)
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))

    def rows(name: str) -> list[Row]:
        found = enumerate(
            book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False),
            start=1,
        )
        return [Row(number, cells) for number, cells in found if filled(cells)]

    sheets = {each: rows(each) for each in book.sheet_names if name in (None, each)}
    names = [each for each in sheets if len(sheets) == 1 or _is_table(sheets[each][:HEAD])]
    if len(names) != 1:
        raise InputError(
            f"its sheets are {first_few(book.sheet_names)}. Name one of them with `sheet`."
        )
    part = f"xl/worksheets/sheet{book.sheet_names.index(names[0]) + 1}.xml"
    if (
        packed
        and part in packed.namelist()
        and (cell := re.search(UNCALCULATED, packed.read(part)))
    ):
        raise InputError(
            f"cell {cell[1].decode()} holds a formula that was never calculated. Open the workbook "
            "in a spreadsheet program, and save it."
        )
    return sheets[names[0]]


def _is_table(rows: list[Row]) -> bool:
    """Most of its rows are more than half full and hold a number, unlike a page of notes."""
    counts = [sum(cell != "" for cell in row.cells) for row in rows]
    half = max([2, *counts]) / 2
    full = (row for row, count in zip(rows, counts, strict=True) if count > half)
    return sum(any(map(is_quantity, row.cells)) for row in full) > max(1, len(rows) / 2 - 1)
