"""A table's columns, whatever file they came from."""

import gzip
import io
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from tangentlab.catalogue.values import Settings
from tangentlab.config.source import Source
from tangentlab.data.dataset import numbered
from tangentlab.data.read.limits import MAX_UNPACKED, check_unpacked, check_values
from tangentlab.data.read.tables import typed
from tangentlab.data.read.tables.cells import (
    FIRST_CELLS,
    HEAD,
    Delimited,
    Row,
    filled,
    workbook_rows,
)
from tangentlab.data.read.tables.column import Column
from tangentlab.data.read.tables.header import find_header, without_tab_runs
from tangentlab.data.read.tables.numerals import decimal_mark, is_missing
from tangentlab.errors import InputError, first_few
from tangentlab.numerics import Array

CELLS_REPORTED = 5
START = 2**22  # bytes, which hold the first row of any table that is read
WORKBOOK = (b"PK\3\4", b"\xd0\xcf\x11\xe0")
ARFF = re.compile(rb"(\xef\xbb\xbf)?\s*+(%.*+\s*+)*+@relation", re.I)
LIBSVM = re.compile(rb"(#.*\n)*+[-+]?[\d.]+( qid:\d+)?([ \t]+\d+:[-+\d.eE]+)+[ \t]*(#.*)?\r?\n")
TRANSPOSED = "If each column is a sample, give `samples_in: columns`."


@dataclass
class Sheet:
    """With no header, columns are named 1, 2, …

    lines: each row's number in the file. cut: by row, how many cells those have that end early.
    found: the keys of a `datasets` entry that were worked out.
    """

    columns: list[Column]
    lines: Sequence[int]
    has_header: bool = True
    separator: str | None = None
    cut: dict[int, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    found: Settings = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not self.lines:
            raise InputError("this table has a header and no rows. Give a row for each sample.")
        self.columns = [part for column in self.columns for part in column.unpacked()]
        repeated = [name for name, count in Counter(self.names).items() if name and count > 1]
        if repeated:
            raise InputError(
                f"several columns are named {first_few(repeated)}. Rename them. {TRANSPOSED}"
            )

    @classmethod
    def of(cls, columns: list[Column]) -> "Sheet":
        return cls(columns, range(1, len(columns[0].cells) + 1 if columns else 0))

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def named(self, name: str, key: str) -> Column:
        for names, wanted in (self.names, name), ([n.lower() for n in self.names], name.lower()):
            if wanted in names:
                return self.columns[names.index(wanted)]
        raise InputError(
            f"{key}: there is no column {name!r}. There are {first_few(self.names, 20)}."
        )

    def place(self, row: int, column: Column) -> str:
        return f"row {self.lines[row]}, column {column.name or self.columns.index(column) + 1!r}"

    def numbers(
        self, columns: Sequence[Column], mark: str | None, usual_mark: str | None = None
    ) -> Array:
        """(n_columns, n_rows), with NaN in the gaps. usual_mark: if the cells do not tell."""
        if not mark and self.separator in (",", None) and not usual_mark:
            mark = "." if all(column.plain is not None for column in columns) else None
        mark = mark or decimal_mark(self._written(columns), self.separator, usual_mark)
        if mark == ",":
            self.found["decimal"] = mark
        values = np.empty((len(columns), len(self.lines)))
        for numbers, column in zip(values, columns, strict=True):
            numbers[:] = column.numbers(mark)
        if faults := sorted(self._faults(columns, values), key=lambda fault: fault[0]):
            in_one_row = max(Counter(row for row, _ in faults).values()) > CELLS_REPORTED
            faults = faults[:CELLS_REPORTED]
            raise InputError(
                f"{'; '.join(fault for _, fault in faults)}. Features are plain numbers, here with "
                f"{mark!r} before the decimals. Correct the cells, remove the rows, or list the "
                f"column under `ignore` or `categories`.{f' {TRANSPOSED}' if in_one_row else ''}"
            )
        return values

    def _written(self, columns: Sequence[Column]) -> Iterator[tuple[Sequence[int], list[str]]]:
        """Each column's first cells, which mostly settle the decimal mark, and then all."""
        for count in FIRST_CELLS, None:
            for column in columns:
                yield self.lines, [c if isinstance(c, str) else "" for c in column.values(count)]

    def _faults(self, columns: Sequence[Column], values: Array) -> Iterator[tuple[int, str]]:
        for column, finite in zip(columns, np.isfinite(values), strict=True):
            rows = np.flatnonzero(~finite).tolist()
            strays = (row for row in rows if not is_missing(column.texts[row]))
            for row in islice(strays, CELLS_REPORTED):
                cell = column.texts[row]
                cell = cell if len(cell) < 40 else f"{cell[:30]}…"
                yield row, f"{self.place(row, column)} holds {cell!r}"
        wanted = set(columns)
        for row, count in islice(self.cut.items(), HEAD):
            for column in [each for each in self.columns[count:] if each in wanted][:1]:
                yield row, f"{self.place(row, column)} is empty, since the row ends early"

    def complete(self, column: Column, rows: Sequence[int] | None = None) -> list[str]:
        """The cells of a column that may have no gaps."""
        rows = range(len(self.lines)) if rows is None else rows
        cells = [column.texts[row] for row in rows]
        if "" in cells:
            raise InputError(
                f"{self.place(rows[cells.index('')], column)} is empty. "
                "Fill it in, or remove the row."
            )
        return cells


@contextmanager
def explained(source: Source) -> Iterator[None]:
    try:
        yield
    except (InputError, MemoryError, FileNotFoundError, PermissionError):
        raise
    except UnicodeError:
        raise InputError(
            f"its encoding is not {source.encoding or 'UTF-8'}, or it is a sort of file that is "
            "not read here. Save it as CSV UTF-8, or give `encoding`: cp1252 for Excel's plain CSV "
            "in Western Europe, utf-16 for its Unicode text."
        ) from None
    except Exception as error:  # each library has its own exceptions for bytes that make no sense
        raise InputError(
            f"this table is damaged, or is not what its name says ({error}). Save it again."
        ) from None


def parsed(file: Path | bytes, source: Source, known: Collection[str] = ()) -> Sheet:
    """A file is read as what it starts as, whatever its name.

    known: names, in lower case, that mark a row as the header even if its others are numbers.
    """

    def opened() -> BinaryIO:
        return file.open("rb") if isinstance(file, Path) else io.BytesIO(file)

    def content(size: int = -1) -> bytes:
        with opened() as stream:
            return stream.read(size)

    with explained(source):
        if content(2) == b"\x1f\x8b":
            file = gzip.GzipFile(fileobj=io.BytesIO(content())).read(MAX_UNPACKED + 1)
            check_unpacked(len(file))
        if (start := content(START)).startswith(b"PAR1"):
            return Sheet.of(typed.parquet_columns(content()))
        if ARFF.match(start):
            return Sheet.of(typed.arff_columns(content(), source.encoding))
        if LIBSVM.match(start):
            return Sheet.of(typed.libsvm_columns(content(), list(known)))
        if start.startswith(WORKBOOK):
            return _from_rows(workbook_rows(content(), source.sheet), None, source, known)
        return _from_text(Delimited(opened, source.encoding), source, known)


def _from_text(file: Delimited, source: Source, known: Collection[str]) -> Sheet:
    head = list(islice(file.rows(), HEAD))
    if len(head) == HEAD and source.samples_in != "columns":
        header = find_header(head, source.header, known, file.separator)
        start = [row for row in head if row.number >= header.first]
        if body := file.body(header.first, start, len(header.names)):
            columns = list(map(Column, header.names, body))
            lines = range(header.first, header.first + len(body[0]))
            check_values(len(lines) * len(columns), "the table")
            return Sheet(columns, lines, header.exists, file.separator, {}, *header.remarks)
    rows = without_tab_runs(list(file.rows())) if file.separator == "\t" else list(file.rows())
    return _from_rows(rows, file.separator, source, known)


def in_memory(given: Any) -> Sheet:
    """A data frame, or rows that may mix words and numbers."""
    if hasattr(given, "columns"):
        columns = typed.frame_columns(given)
    else:
        cells = np.atleast_2d(np.array(given, dtype=object)).T
        columns = list(map(Column, numbered(len(cells)), cells.tolist()))
    if not columns or not len(columns[0].cells):
        raise InputError("there are no samples here. Give at least one.")
    return Sheet(columns, range(1, len(columns[0].cells) + 1), hasattr(given, "columns"))


def _from_rows(
    rows: list[Row], separator: str | None, source: Source, known: Collection[str]
) -> Sheet:
    if not rows:
        raise InputError("this table is empty. Give a row for each sample.")
    if source.samples_in == "columns":
        longest = max(filled(row.cells) for row in rows)
        across = [row.cells for row in rows if 2 * filled(row.cells) > longest]
        turned = enumerate(zip_longest(*across, fillvalue=""), start=1)
        rows = [Row(number, cells) for number, cells in turned if filled(cells)]
    header = find_header(rows[:HEAD], source.header, known, separator)
    rows, width = [row for row in rows if row.number >= header.first], len(header.names)
    check_values(len(rows) * width, "the table")
    for row in rows:
        if len(row.cells) > width and filled(row.cells) > width:
            raise InputError(
                f"row {row.number} has {filled(row.cells)} cells, and the table has {width} "
                "columns. Remove the rest, or put cells that hold the separator in quotes."
            )
    cut = {at: len(row.cells) for at, row in enumerate(rows) if len(row.cells) < width}
    padded = ([*row.cells[:width], *[""] * (width - len(row.cells))] for row in rows)
    columns = list(map(Column, header.names, zip(*padded, strict=True)))
    lines = [row.number for row in rows]
    return Sheet(columns, lines, header.exists, separator, cut, *header.remarks)
