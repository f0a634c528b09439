"""The rows of a CSV, Excel or Parquet file, one at a time."""

import csv
import zipfile
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from tangentlab.config.source import Source
from tangentlab.data.dataset import text
from tangentlab.data.formats import PARQUET, WORKBOOKS
from tangentlab.data.read.limits import check_unpacked, check_values
from tangentlab.errors import InputError, first_few

SEPARATORS = "\t;,| "
HEAD = 200


class Row(NamedTuple):
    """number: as an editor or a spreadsheet shows it. Parquet's names are row 0."""

    number: int
    cells: Sequence[Any]


def filled(cells: Sequence[Any]) -> int:
    """How many cells there are, up to the last that holds something."""
    count = len(cells)
    while count and not text(cells[count - 1]):
        count -= 1
    return count


def rows_of(path: Path, source: Source) -> Iterator[Row]:
    """Empty rows are left out."""
    suffix = path.suffix.lower()
    reader = _workbook if suffix in WORKBOOKS else _parquet if suffix in PARQUET else _delimited
    try:
        yield from (row for row in reader(path, source) if filled(row.cells))
    except (InputError, FileNotFoundError, PermissionError):
        raise
    except UnicodeError:
        raise _wrong_encoding(source) from None
    except Exception as error:  # each library has its own exceptions for bytes that make no sense
        raise InputError(
            f"this table is damaged, or is not what its name says ({error}). Save it again."
        ) from None


def _wrong_encoding(source: Source) -> InputError:
    return InputError(
        f"its encoding is not {source.encoding or 'UTF-8'}. Save it as CSV UTF-8, or give "
        "`encoding`: cp1252 for Excel's plain CSV in Western Europe, utf-16 for its Unicode text."
    )


def _open(path: Path, source: Source) -> TextIO:
    return path.open(encoding=source.encoding or "utf-8-sig", newline="")


def separator_of(path: Path, source: Source) -> str | None:
    """None for a file that is not text."""
    if path.suffix.lower() in WORKBOOKS | PARQUET:
        return None
    with _open(path, source) as stream:
        head = list(islice(stream, HEAD))
    if any("\0" in line for line in head):
        raise _wrong_encoding(source)
    return max(SEPARATORS, key=lambda separator: _evenness(head, separator))


def _delimited(path: Path, source: Source) -> Iterator[Row]:
    separator = separator_of(path, source) or ","
    with _open(path, source) as stream:
        reader = csv.reader(stream, delimiter=separator, skipinitialspace=True)
        start = 1
        for cells in reader:
            yield Row(start, cells)
            start = reader.line_num + 1


def _evenness(lines: list[str], separator: str) -> float:
    """The share of lines that `separator` cuts into the usual number of cells."""
    try:
        rows = csv.reader(filter(str.strip, lines), delimiter=separator, skipinitialspace=True)
        widths = Counter(map(len, rows))
    except csv.Error:
        return 0
    share = max((count for width, count in widths.items() if width > 1), default=0)
    # Spaces and decimal commas also occur in files that something else separates.
    return share * {" ": 0.3, ",": 0.75}.get(separator, 1) / max(1, widths.total())


def _workbook(path: Path, source: Source) -> Iterator[Row]:
    from openpyxl import load_workbook

    with zipfile.ZipFile(path) as archive:
        check_unpacked(sum(entry.file_size for entry in archive.infolist()))
    with path.open("rb") as stream:
        sheets = {s.title: s for s in load_workbook(stream, True, data_only=True).worksheets}
        for sheet in sheets.values():
            sheet.reset_dimensions()  # some programs record the wrong ones
        names = [source.sheet] if source.sheet else _with_tables(sheets)
        if len(names) != 1 or names[0] not in sheets:
            raise InputError(
                f"its sheets are {first_few(list(sheets))}. Name one of them with `sheet`."
            )
        for number, cells in enumerate(sheets[names[0]].values, start=1):
            yield Row(number, cells)


def _with_tables(sheets: dict[str, Any]) -> list[str]:
    return [
        name
        for name, sheet in sheets.items()
        if len(sheets) == 1 or sum(filled(cells) > 1 for cells in islice(sheet.values, HEAD)) > 1
    ]


def _parquet(path: Path, source: Source) -> Iterator[Row]:
    from pyarrow.parquet import ParquetFile

    with ParquetFile(path) as file:
        check_values(file.metadata.num_rows * file.metadata.num_columns, path.name)
        yield Row(0, file.schema_arrow.names)
        batches = ([c.to_pylist() for c in batch.columns] for batch in file.iter_batches(1024))
        rows = (cells for columns in batches for cells in zip(*columns, strict=True))
        for number, cells in enumerate(rows, start=1):
            yield Row(number, cells)
