"""Numbers as people and spreadsheets write them."""

import math
import re
import unicodedata
from collections.abc import Iterable
from typing import Any

from tangentlab.data.dataset import text
from tangentlab.errors import InputError

MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "?", "-", "--"}
ROWS_FOR_WHOLE = 200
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
    written = unicodedata.normalize("NFKC", text(cell)).replace("−", "-")
    mark = mark if isinstance(cell, str) else "."
    if not SPELLINGS[mark].fullmatch(written):
        return TRUTH.get(written.lower(), math.nan)
    try:
        return float(re.sub(rf"[^-+\deE{mark}]", "", written).replace(",", "."))
    except ValueError:
        return math.nan


def decimal_mark(rows: Iterable[tuple[int, list[Any]]], separator: str | None) -> str:
    """The first number that can be read only one way decides. rows: each with its number."""
    doubtful: dict[str, tuple[int, int, str]] = {}
    whole: set[int] = set()
    for count, (row, cells) in enumerate(rows):
        if count > ROWS_FOR_WHOLE and not re.search("[.,]", "".join(map(str, cells))):
            continue
        for column, cell in enumerate(cells):
            if not isinstance(cell, str):
                continue
            if EITHER_WAY.fullmatch(cell.strip()):
                doubtful.setdefault("," if "," in cell else ".", (row, column, cell))
            elif "." in cell or "," in cell:
                marks = [mark for mark in ".," if not math.isnan(number(cell, mark))]
                if len(marks) == 1:
                    return marks[0]
            else:
                whole.add(column)
    if set(doubtful) == {","} and separator == ";":
        return ","
    # 1.200 above 980 is doubtful wherever the commas are free to be decimal marks.
    mixed = "." in doubtful and doubtful["."][1] in whole and separator not in (",", None)
    if "," in doubtful or mixed:
        row, _, cell = doubtful.get(",") or doubtful["."]
        raise InputError(
            f"row {row}: the mark in {cell!r} could be for decimals or for thousands. "
            "Give `decimal: ','` or `decimal: '.'`."
        )
    return "."
