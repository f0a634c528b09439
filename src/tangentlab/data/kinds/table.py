"""Samples that are rows of features."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from tangentlab.catalogue.values import Settings
from tangentlab.data.dataset import NO_LABEL, Dataset, Samples, require_finite, text
from tangentlab.data.kinds import Kind
from tangentlab.errors import InputError, first_few
from tangentlab.numerics import Array

CODE_BYTES = 6


@dataclass(frozen=True)
class Table(Kind):
    """categories: the columns that hold `category_codes`. gaps: whether a value may be NaN.

    medians: in a model whose training rows had no gaps, what fills one in a new sample.
    """

    n_features: int
    categories: list[str] = field(default_factory=list)
    gaps: bool = False
    medians: list[float] = field(default_factory=list)

    @property
    def shape(self) -> tuple[int]:
        return (self.n_features,)

    def describe(self, n_samples: int) -> str:
        named = f": {first_few(self.columns)}" if self.columns else ""
        return f"{n_samples} samples of {self.n_features} features{named}"

    def defaults(self) -> Settings:
        return self.needs() | {"normalize": "standard"}

    def needs(self) -> Settings:
        missing: Settings = {"missing": "median"} if self.gaps else {}
        return missing | ({"categories": "one_hot"} if self.categories else {})

    def beside(self, others: Sequence[Kind]) -> Self:
        return replace(self, gaps=any(isinstance(k, Table) and k.gaps for k in (self, *others)))

    def trained_on(self, samples: Callable[[], Any], rows: Any) -> Self:
        return self if self.gaps else replace(self, medians=medians(samples()[rows]).tolist())

    def conform(self, new: Dataset) -> Samples:
        if self.columns and new.kind.image and not new.kind.columns:
            raise InputError("these are images, and the training data is not. Give the same kind.")
        left_out = self.reading.get("left_out", [])
        if not new.kind.columns and new.kind.shape == (self.n_features + len(left_out),):
            rows = np.delete(new.samples, left_out, axis=1) if left_out else new.samples
        else:
            rows = self.matched_rows(new)
        rows = self._with_codes(rows, new.kind.categories if isinstance(new.kind, Table) else [])
        if self.medians:
            rows = np.where(np.isnan(rows), self.medians, rows)
        require_finite(Dataset(rows, new.index, self))
        return rows

    def _with_codes(self, rows: Any, coded: list[str]) -> Any:
        if words := [
            name for name in coded if name in self.columns and name not in self.categories
        ]:
            raise InputError(
                f"{first_few(words)} hold categories here, and numbers in the training data. "
                "Make them alike."
            )
        if numbers := [self.columns.index(name) for name in self.categories if name not in coded]:
            rows = rows.astype(float)
            for column in numbers:
                rows[:, column] = category_codes(list(map(text, rows[:, column].tolist())))
        return rows

    def rows_of(self, samples: Samples) -> Any:
        return samples


def medians(rows: Array) -> Array:
    """Of each column's numbers, and 0 for a column that has none."""
    return np.nanmedian(np.where(np.isnan(rows).all(axis=0), 0.0, rows), axis=0)


def category_codes(cells: list[str]) -> Array:
    """For each, a number below 1 that follows from its text alone.

    A position in a list of all categories would tell a fold which ones the test samples have.
    """
    import hashlib

    def code(cell: str) -> float:
        with suppress(ValueError):
            cell = text(float(cell))
        digest = hashlib.sha256(b"" if cell in NO_LABEL else cell.casefold().encode()).digest()
        return int.from_bytes(digest[:CODE_BYTES]) / 256**CODE_BYTES

    codes = {cell: code(cell) for cell in set(cells)}
    return np.array([codes[cell] for cell in cells])
