"""Writing CSV in which users' text stays text."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace
from typing import Any, TextIO

from tangentlab.files import atomic

FORMULA = re.compile(r"(?![+-]\d*\.?\d+$)[=+\-@\t\r]")


def write_rows(stream: TextIO | SimpleNamespace, rows: Iterable[Sequence[object]]) -> None:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    csv.writer(stream, lineterminator="\n").writerows(map(_written, row) for row in rows)


def _written(cell: object) -> object:
    if isinstance(cell, str):
        return f"'{cell}" if FORMULA.match(cell) else cell
    return cell if cell == cell else ""  # NaN is a gap


@contextmanager
def _table(path: Path, header: Sequence[str]) -> Iterator[TextIO]:
    with atomic(path) as draft, draft.open("w", encoding="utf-8", newline="") as stream:
        write_rows(stream, [header])
        yield stream


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with _table(path, header) as stream:
        write_rows(stream, rows)


def write_numbers(
    path: Path, header: Sequence[str], names: Iterable[Sequence[str]], numbers: Any
) -> None:
    """Each row of names, and then of the matrix `numbers`, which `csv` is far slower to spell."""
    from pydantic_core import to_json

    starts = list[str]()
    write_rows(SimpleNamespace(write=starts.append), names)
    with _table(path, header) as stream:
        for start, row in zip(starts, numbers, strict=True):
            spelled = to_json(row.tolist()).decode()[1:-1].replace("NaN", "")
            stream.write(f"{start[:-1]},{spelled}\n")
