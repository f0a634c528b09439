"""The values that a setting can take. A check gives a value its type, or says what would do."""

import math
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from tangentlab.errors import InputError

MAX_SIDE = 2048
MAX_CANDIDATES = 20_000


class Size(NamedTuple):
    height: int
    width: int

    def __str__(self) -> str:
        return f"{self.height}x{self.width}"


Value = bool | int | float | str | Size | None
Check = Callable[[Any], Value]
# Each value has the type that its setting's check gives it.
Settings = dict[str, Any]
Grid = dict[str, list[Any]]


@dataclass(frozen=True)
class Number:
    """A number that `fits`, or one of the words in `also`. YAML hands over 1e-3 as text."""

    meaning: str
    fits: Callable[[float], bool]
    whole: bool = False
    also: tuple[str, ...] = ()

    def __call__(self, value: Any) -> float | str:
        if value in self.also:
            return value
        with suppress(TypeError, ValueError, OverflowError):
            number = math.nan if isinstance(value, bool) else float(value)
            if math.isfinite(number) and self.fits(number) and not (self.whole and number % 1):
                return (value if type(value) is int else int(number)) if self.whole else number
        raise InputError(f"give {' or '.join([self.meaning, *self.also])}, not {value!r}.")


def at_least(least: int, *also: str) -> Number:
    return Number(f"a whole number of at least {least}", lambda n: n >= least, True, also)


COUNT = at_least(1)
POSITIVE = Number("a number above 0", lambda x: x > 0)
NOT_NEGATIVE = Number("a number of at least 0", lambda x: x >= 0)
UP_TO_ONE = Number("a number above 0 and at most 1", lambda x: 0 < x <= 1)
SHARE = Number("a share between 0 and 1", lambda x: 0 < x < 1)


def one_of(*words: str) -> Check:
    def check(value: Any) -> str:
        if value not in words:
            raise InputError(f"give {' or '.join(map(repr, words))}, not {value!r}.")
        return value

    return check


def flag(value: Any) -> bool:
    spelled = str(value).lower()
    if spelled not in ("true", "yes", "on", "1", "false", "no", "off", "0"):
        raise InputError(f"give true or false, not {value!r}.")
    return spelled in ("true", "yes", "on", "1")


def pca_size(value: Any) -> float | str | None:
    """A count is an int, and a share of the variance a float."""
    if value in (None, "none", "None", "auto"):
        return "auto" if value == "auto" else None
    if isinstance(value, float) and 0 < value <= 1:
        return value
    if type(value) in (int, float) and value >= 1 and value % 1 == 0:
        return int(value)
    raise InputError(
        f"{value!r} is not a PCA size. Give a count, a share of variance such as 0.95, "
        "null for no PCA step, or auto."
    )


def image_size(value: Any) -> Size:
    found = re.fullmatch(r"\s*([1-9]\d*)\s*[xX×]\s*([1-9]\d*)\s*", str(value))
    if not found:
        raise InputError(f"{value!r} is not a size. Write height x width, such as 32x32.")
    if max(map(int, found.groups())) > MAX_SIDE:
        raise InputError(f"{value!r} is too large. A side has at most {MAX_SIDE} pixels.")
    return Size(int(found[1]), int(found[2]))


def class_path(value: Any) -> str:
    """mine.py:Mine is the same as mine.Mine."""
    path = re.sub(r"(\.py)?:|/", ".", str(value).removeprefix("./"))
    if "." not in path or not all(name.isidentifier() for name in path.split(".")):
        raise InputError(
            f"{value!r} does not name a class. Give it with its module, as in sklearn.svm.SVC, or "
            "mine.Mine for the class Mine in this folder's mine.py."
        )
    return path
