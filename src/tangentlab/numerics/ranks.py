"""The ranks of values among known ones, for all features at once."""

import numpy as np

from tangentlab.numerics.arrays import Array
from tangentlab.numerics.parallel import stack_blocks


class Ranks:
    """points: (n_points, n_features). Ranks run from ½, and equal values share their mean."""

    def __init__(self, points: Array) -> None:
        self._levels = levels = np.sort(points.T.copy())
        rises, places = levels[:, 1:] > levels[:, :-1], np.arange(1, len(points), dtype=np.int32)
        # A run of equal values starts at the last rise before it, and ends at the first after.
        self._ranks = np.zeros(levels.shape)
        self._ranks[:, 1:] = np.maximum.accumulate(rises * places, axis=1)
        ends = np.where(rises, places, len(points))[:, ::-1]
        self._ranks[:, :-1] += np.minimum.accumulate(ends, axis=1)[:, ::-1]
        self._ranks[:, -1] += len(points)
        self._ranks /= 2

    def of(self, samples: Array) -> Array:
        """Between two known values a rank is interpolated, and beyond them it stays."""
        return stack_blocks(
            lambda features: self._interpolated(samples.T[features], features),
            samples.shape[1],
            8 * len(samples),
        ).T

    def _interpolated(self, values: Array, features: slice) -> Array:
        levels, ranks, size = self._levels[features], self._ranks[features], self._levels.shape[1]
        values = np.clip(values, levels[:, :1], levels[:, -1:], order="C")
        firsts = size * np.arange(len(levels))[:, None]
        low, left = firsts.repeat(values.shape[1], axis=1), size
        while half := left // 2:  # a binary search for the last level that is not above the value
            low += half * (levels.take(low + half) <= values)
            left -= half
        high, start = np.minimum(low + 1, firsts + size - 1), levels.take(low)
        share = (values - start) / np.where(high > low, levels.take(high) - start, 1)
        return (1 - share) * ranks.take(low) + share * ranks.take(high)
