"""Writing CSV in which users' text stays text."""

import csv
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TextIO

from tangentlab.files import atomic

FORMULA = re.compile(r"(?![+-]\d*\.?\d+$)[=+\-@\t\r]")


def write_rows(stream: TextIO, rows: Iterable[Sequence[object]]) -> None:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    csv.writer(stream, lineterminator="\n").writerows(map(_written, row) for row in rows)


def _written(cell: object) -> object:
    if isinstance(cell, str):
        return f"'{cell}" if FORMULA.match(cell) else cell
    return cell if cell == cell else ""  # NaN is a gap


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with atomic(path) as draft, draft.open("w", encoding="utf-8", newline="") as stream:
        write_rows(stream, [header])
        write_rows(stream, rows)
