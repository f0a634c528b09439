"""Samples that are spectra: values along an axis of wavelengths."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from tangentlab.catalogue.values import Settings
from tangentlab.data.dataset import Dataset, Samples
from tangentlab.data.kinds import Kind
from tangentlab.errors import InputError
from tangentlab.numerics import Array

SHORTEST_AXIS = 12
POSITION = re.compile(r"(\D*?)(-?\d+(?:[.,]\d+)?(?:[eE][-+]?\d+)?)(\D*(?:[-⁻]1)?\W?)")


@dataclass(frozen=True)
class Spectra(Kind):
    """axis: where each point lies. It is empty where the points are merely numbered."""

    n_points: int
    axis: list[float] = field(default_factory=list)

    @property
    def shape(self) -> tuple[int]:
        return (self.n_points,)

    def describe(self, n_samples: int) -> str:
        span = f", from {self.axis[0]:g} to {self.axis[-1]:g}" if self.axis else ""
        return f"{n_samples} samples: spectra of {self.n_points} points{span}"

    def defaults(self) -> Settings:
        return {"normalize": "standard"}

    def conform(self, new: Dataset) -> Samples:
        found = positions_in(new.kind.columns)
        if not (self.axis and found) or set(self.columns) <= found.keys():
            return self.matched_rows(new)
        rows = new.kind.rows_of(new.samples)[:, [name in found for name in new.kind.columns]]
        return interpolated(rows, list(found.values()), self.axis)

    def rows_of(self, samples: Samples) -> Any:
        return samples


def positions_in(names: Sequence[str]) -> dict[str, float]:
    """The names that are numbers, bare or all in one dress such as X900 or 900 nm."""
    matches = [match for name in names if (match := POSITION.fullmatch(name))]
    dresses = Counter(match.group(1, 3) for match in matches)
    usual = max(dresses, key=dresses.__getitem__, default=None)
    return {m[0]: float(m[2].replace(",", ".")) for m in matches if m.group(1, 3) == usual}


def interpolated(rows: Array, axis: Sequence[float], wanted: Sequence[float]) -> Array:
    """By a cubic spline. Each wanted point needs a given one within a step of either grid."""
    given, firsts = np.unique(axis, return_index=True)
    points = np.array(wanted)
    after = np.searchsorted(given, points).clip(max=len(given) - 1)
    if np.allclose(given[after], points, rtol=1e-12, atol=0):
        return rows[:, firsts[after]]
    away = np.minimum(np.abs(given[after] - points), np.abs(given[after - 1] - points))
    own_step = np.median(np.diff(given)) if len(given) > 2 else 0
    if (far := points[away > 1.001 * np.maximum(own_step, np.abs(np.gradient(points)))]).size:
        raise InputError(
            f"these spectra run from {given[0]:g} to {given[-1]:g}, and have nothing near "
            f"{far.size} point(s) of the training data, such as {far[0]:g}. Give spectra that "
            f"cover its range, {points.min():g} to {points.max():g}, in the same unit."
        )
    from scipy.interpolate import CubicSpline

    return CubicSpline(given, rows[:, firsts], axis=1)(points.clip(given[0], given[-1]))
