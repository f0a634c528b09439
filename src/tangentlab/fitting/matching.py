"""Nearest-neighbour matching."""

from functools import cached_property

import numpy as np

from tangentlab.numerics import Array, Classifier, Ints, stack_blocks, unit_rows
from tangentlab.numerics.distances import GEMM_ROWS, Points

METRICS = ["euclidean", "cosine"]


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

        def block(rows: slice) -> Array:
            squares = points.squared_distances(self._scaled(samples[rows]))
            return np.minimum.reduceat(squares, starts, axis=1)

        squares = stack_blocks(block, len(samples), len(points), GEMM_ROWS)
        return squares / 2 if self.metric == "cosine" else np.sqrt(squares)
