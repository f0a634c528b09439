"""Numbers as people and spreadsheets write them."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

from tangentlab.data.dataset import text
from tangentlab.errors import InputError

MISSING = {"", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "?", "-", "--"}
DATE = re.compile(r"\d{1,4}\.\d\d?\.\d{1,4}")
TRUTH = {"true": 1.0, "false": 0.0}
# A number, perhaps with a unit: a column of these is meant as a feature, even if it cannot be one.
QUANTITY = re.compile(r"[-+−(<>$€£']{0,2}\s?[.,]?\d[\d.．,'’\s]*([eE][-+]?\d+)?(\s?[^\d\s]{1,5})?")
EITHER_WAY = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")
SPELLINGS = {
    mark: re.compile(
        rf"[-+]?(\d*|[1-9]\d{{0,2}}([{other}'’\s]\d{{2,3}})*[{other}'’\s]\d{{3}})"
        rf"([{mark}]\d*)?([eE][-+]?\d+)?"
    )
    for mark, other in (".,", ",.")
}


def is_missing(cell: Any) -> bool:
    return text(cell).lower() in MISSING


def is_quantity(cell: Any) -> bool:
    written = text(cell).lower()
    return written in TRUTH or bool(QUANTITY.fullmatch(written) and not DATE.fullmatch(written))


def number(cell: Any, mark: str) -> float:
    """NaN for anything that is not a number with this decimal mark."""
    if isinstance(cell, int | float):
        return float(cell)
    if isinstance(cell, str) and "_" not in cell and (mark == "." or "." not in cell):
        with suppress(ValueError):
            return float(cell if mark == "." else cell.replace(",", "."))
    written = unicodedata.normalize("NFKC", text(cell)).replace("−", "-")
    mark = mark if isinstance(cell, str) else "."
    if not SPELLINGS[mark].fullmatch(written):
        return TRUTH.get(written.lower(), math.nan)
    try:
        return float(re.sub(rf"[^-+\deE{mark}]", "", written).replace(",", "."))
    except ValueError:
        return math.nan


def decimal_mark(
    columns: Iterable[tuple[Sequence[int], list[str]]], separator: str | None, usual: str | None
) -> str:
    """The first number that can be read only one way decides, or else `usual`.

    columns: for each, the numbers of the rows, and the cells.
    """
    doubtful: dict[str, tuple[int, str]] = {}
    mixed = False
    for rows, cells in columns:
        if not re.search("[.,]", "".join(cells)):
            continue
        for row, cell in zip(rows, cells, strict=False):
            if EITHER_WAY.fullmatch(cell.strip()):
                doubtful.setdefault("," if "," in cell else ".", (row, cell))
            elif "." in cell or "," in cell:
                marks = [mark for mark in ".," if not math.isnan(number(cell, mark))]
                if len(marks) == 1:
                    return marks[0]
            elif cell.strip().lstrip("-").isdecimal():
                # 1.200 above 980 is doubtful wherever the commas are free to be decimal marks.
                mixed = separator not in (",", None)
    if usual or (set(doubtful) == {","} and separator == ";"):
        return usual or ","
    if "," in doubtful or (doubtful and mixed):
        row, cell = doubtful.get(",") or doubtful["."]
        raise InputError(
            f"row {row}: the mark in {cell!r} could be for decimals or for thousands. "
            "Give `decimal: ','` or `decimal: '.'`."
        )
    return "."
