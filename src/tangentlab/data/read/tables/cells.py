"""The rows of delimited text or of a workbook."""

import csv
import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from tangentlab.data.dataset import text
from tangentlab.data.read.limits import check_unpacked
from tangentlab.data.read.tables.numerals import is_quantity
from tangentlab.errors import InputError, first_few

SEPARATORS = "\t;,| "
HEAD = 200
UNCALCULATED = rb'<c r="(\w+)"(?![^>]*t="str")[^>]*><f[^>]*>[^<]*</f>(<v ?/>|<v></v>)?</c>'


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
    def __init__(self, content: bytes, encoding: str | None) -> None:
        self._content, self._encoding = content, encoding
        self.head = list(islice(self._lines(), HEAD))
        if any("\0" in line for line in self.head):
            raise UnicodeError
        self.separator = max(SEPARATORS, key=self._evenness)

    def _lines(self) -> Iterator[str]:
        return io.TextIOWrapper(
            io.BytesIO(self._content), self._encoding or "utf-8-sig", newline=""
        )

    def _evenness(self, separator: str) -> float:
        """The share of lines that `separator` cuts into the usual number of cells."""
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

    def body(self, first: int, width: int) -> list[Any] | None:
        """The columns from row `first` on, many times faster, where each line is one whole row."""
        from pyarrow import ArrowInvalid, BufferReader, csv

        if any(f'{self.separator} "' in line for line in self.head):
            return None
        names = list(map(str, range(width)))
        try:
            table = csv.read_csv(
                BufferReader(self._content),
                csv.ReadOptions(
                    skip_rows=first - 1, column_names=names, encoding=self._encoding or "utf8"
                ),
                csv.ParseOptions(delimiter=self.separator, ignore_empty_lines=False),
                csv.ConvertOptions(
                    column_types=dict.fromkeys(names, "string"),
                    null_values=[""],
                    strings_can_be_null=True,
                ),
            )
        except ArrowInvalid:
            return None
        n_lines = self._content.count(b"\n") + (not self._content.endswith(b"\n"))
        no_empty_row = any(not column.null_count for column in table.columns)
        return table.columns if no_empty_row and len(table) == n_lines - first + 1 else None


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
