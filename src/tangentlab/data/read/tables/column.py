"""One column of a table, as text or as numbers."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np

from tangentlab.data.dataset import text
from tangentlab.data.read.tables.numerals import is_missing, is_quantity, number
from tangentlab.numerics import Array

CELLS_JUDGED = 200
FEWEST_PACKED = 8


@dataclass(eq=False)
class Column:
    """cells: a list, or an array of NumPy or of Arrow.

    names_rows, nominal: whether the file itself says that these are row names, or categories.
    packed: whether it is one place of a column of lists.
    """

    name: str
    cells: Any
    names_rows: bool = False
    nominal: bool = False
    packed: bool = False

    def values(self, count: int | None = None) -> list[Any]:
        cells = self.cells[:count]
        return cells.to_pylist() if hasattr(cells, "to_pylist") else list(cells)

    @cached_property
    def texts(self) -> list[str]:
        cells = self.values()
        # Classes repeat a few words many times.
        return list(map(cache(text) if set(map(type, cells)) == {str} else text, cells))

    @cached_property
    def distinct(self) -> set[str]:
        return set(self.texts) - {""}

    @cached_property
    def plain(self) -> Array | None:
        """Its numbers, if a library can read every cell as one."""
        with suppress(ValueError, TypeError, NotImplementedError):
            cells = self.cells.cast("float64") if hasattr(self.cells, "cast") else self.cells
            if (values := np.asarray(cells, dtype=float)).ndim == 1:
                return values
        return None

    def numbers(self, mark: str = ".") -> Array:
        """NaN for a cell that holds none."""
        if mark == "." and self.plain is not None:
            return self.plain
        return np.array([number(cell, mark) for cell in self.values()])

    @cached_property
    def is_empty(self) -> bool:
        if self.plain is not None:
            return bool(np.isnan(self.plain[:1]).all() and np.isnan(self.plain).all())
        return all(map(is_missing, self.values()))

    @cached_property
    def is_numeric(self) -> bool:
        """Whether it is meant to hold numbers, though some cells may fail to."""
        if self.is_empty or self.nominal or self.plain is not None:
            return not (self.is_empty or self.nominal)
        filled = {cell for cell in self.distinct if not is_missing(cell)}
        present = [cell for cell in self.texts if cell in filled]
        judged = present[:: len(present) // CELLS_JUDGED + 1]
        return 2 * sum(map(is_quantity, judged)) >= len(judged)

    @cached_property
    def is_whole(self) -> bool:
        if not self.is_numeric:
            return False
        values = self.numbers("." if self.plain is not None else ",")
        if float(values[0]) % 1 > 0:
            return False
        values = values[np.isfinite(values)]
        return bool(values.size and (values == values.round()).all())

    def unpacked(self) -> list["Column"]:
        """A column for each place, if every cell holds a list of numbers; or else itself."""
        (first,) = self.values(1)
        parts = first.strip("[]").replace(", ", " ").split() if isinstance(first, str) else first
        if not isinstance(parts, list) or (parts is not first and len(parts) < FEWEST_PACKED):
            return [self]
        with suppress(ValueError, TypeError):
            lists = self.values()
            if parts is not first:
                lists = [text(cell).strip("[]").replace(", ", " ").split() for cell in lists]
            values = np.array(lists, dtype=float).reshape(len(lists), -1)
            places = enumerate(values.T, start=1)
            return [Column(f"{self.name}_{at}", cells, packed=True) for at, cells in places]
        self.is_numeric = all(map(is_quantity, parts))  # so that the cells are reported
        return [self]
