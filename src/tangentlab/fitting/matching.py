"""Nearest-neighbour matching."""

from collections.abc import Iterator
from functools import cached_property, partial

import numpy as np

from tangentlab.numerics import Array, Classifier, Ints, in_blocks, unit_rows
from tangentlab.numerics.distances import GEMM_ROWS, Points

METRICS = ["euclidean", "cosine"]
TILE = 4096  # members at a time, so that a block's distances stay in the cache
TILE_VALUES = 2**23

Tile = tuple[Points, Ints, Ints]  # some members, their classes, and where each of those starts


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

    def _tiles(self) -> Iterator[Tile]:
        step = max(1, min(TILE, TILE_VALUES // self.gallery.shape[1]))
        for rows in np.split(by_class(self.labels)[0], range(step, len(self.labels), step)):
            classes, starts = np.unique(self.labels[rows], return_index=True)
            yield Points(self._scaled(self.gallery[rows])), classes, starts

    @cached_property
    def _kept_tiles(self) -> list[Tile]:
        """A large gallery is prepared anew each time, which spares two copies of it."""
        return list(self._tiles()) if self.gallery.size <= 2 * TILE_VALUES else []

    def distances(self, samples: Array) -> Array:
        queries = self._scaled(samples)
        squares = np.full((len(samples), self.labels.max() + 1), np.inf)

        def compare(tile: Tile, rows: slice) -> None:
            points, classes, starts = tile
            least = np.minimum.reduceat(points.squared_distances(queries[rows]), starts, axis=1)
            squares[rows, classes] = np.minimum(squares[rows, classes], least)

        for tile in self._kept_tiles or self._tiles():
            width = max(len(tile[0]), samples.shape[1])
            list(in_blocks(partial(compare, tile), len(samples), width, GEMM_ROWS))
        return squares / 2 if self.metric == "cosine" else np.sqrt(squares)
