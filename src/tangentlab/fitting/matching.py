"""Nearest-neighbour matching."""

from functools import cached_property

import numpy as np

from tangentlab.numerics import Array, Classifier, Ints, stack_blocks, unit_rows
from tangentlab.numerics.distances import GEMM_ROWS, Points

METRICS = ["euclidean", "cosine"]
TILE = 4096  # members at a time, so that a block's distances stay in the cache


def by_class(labels: Ints) -> tuple[Ints, Ints]:
    """The order that sorts samples by class, and where each class starts in it."""
    sizes = np.bincount(labels)
    return np.argsort(labels, kind="stable"), np.cumsum(sizes) - sizes


class Nearest(Classifier):
    """A class is as far as its nearest member. The cosine distance is 1 − cos."""

    gallery: Array
    labels: Ints
    metric: str

    def _scaled(self, samples: Array) -> Array:
        return unit_rows(samples) if self.metric == "cosine" else samples

    @cached_property
    def _index(self) -> tuple[Points, Ints]:
        order, starts = by_class(self.labels)
        return Points(self._scaled(self.gallery), order), starts

    def distances(self, samples: Array) -> Array:
        points, starts = self._index
        tiles = np.arange(0, len(points), TILE)
        runs = np.union1d(starts, tiles)  # each lies within one class and one tile

        def least(queries: Array, first: int) -> Array:
            squares = points.squared_distances(queries, slice(first, first + TILE))
            return np.minimum.reduceat(squares, runs[runs // TILE == first // TILE] - first, axis=1)

        def block(rows: slice) -> Array:
            queries = self._scaled(samples[rows])
            squares = np.hstack([least(queries, first) for first in tiles.tolist()])
            return np.minimum.reduceat(squares, np.searchsorted(runs, starts), axis=1)

        squares = stack_blocks(block, len(samples), max(self.gallery.shape), GEMM_ROWS)
        return squares / 2 if self.metric == "cosine" else np.sqrt(squares)
