"""Exact nearest neighbours, with ties settled by position.

Distances that agree to eight digits count as tied, so rounding never decides an order.
"""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from tangentlab.numerics.arrays import Array, Ints, squared_lengths
from tangentlab.numerics.distances import GEMM_ROWS, Points
from tangentlab.numerics.parallel import stack_blocks
from tangentlab.numerics.screen import Screen

INDEX_BITS = 25
INDEX_MASK = (1 << INDEX_BITS) - 1
TREE_FEATURES = 10  # up to here a k-d tree beats comparing all pairs
TREE_SAMPLES = 1000  # and from here it repays its import
SPARE = 6  # points on a shortlist beyond those wanted, so that its edge is clear of them
SCREENED = 150  # points for each one on a shortlist, from which making it pays


def _sort_keys(squares: Array, indices: Ints) -> NDArray[np.int64]:
    """Overwrite the last bits of each distance with its index: one sort then orders both."""
    keys = squares.view(np.int64)
    keys += 1 << (INDEX_BITS - 1)
    keys &= ~INDEX_MASK
    keys |= indices
    return keys


def smallest(squares: Array, k: int) -> Ints:
    """Columns of each row's k smallest squared distances, nearest first. Destroys `squares`."""
    keys = _sort_keys(squares, np.arange(squares.shape[-1]))
    if k < keys.shape[-1]:
        keys.partition(k - 1, axis=-1)
    return np.sort(keys[..., :k], axis=-1) & INDEX_MASK


class Search:
    """Points prepared for finding the k nearest to block after block of queries.

    n_pools: the points are so many pools of one size, each of which is searched by itself.
    rows: the fewest queries that a block should have.
    """

    def __init__(self, points: Array, k: int, n_pools: int = 1) -> None:
        self._points, self._k, self._size = points, k, len(points) // n_pools
        pays = n_pools == 1 and len(points) >= SCREENED * (k + SPARE)
        self._screen, self.rows = Screen(points) if pays else None, GEMM_ROWS * (1 + pays)
        if not pays:  # now, while it can use all cores
            self._exact = Points(points)

    @cached_property
    def _exact(self) -> Points:
        return Points(self._points)

    def nearest(self, queries: Array) -> Ints:
        """Places in their pool, nearest first: (n_queries · n_pools, k)."""
        if not self._screen:
            return self._of_all(queries)
        listed, floor = self._screen.shortlist(queries, self._k + SPARE)

        def subtracted(rows: slice) -> Array:
            differences = self._points[listed[rows]]
            differences -= queries[rows, None]
            return squared_lengths(differences)

        squares = stack_blocks(subtracted, len(listed), 4 * listed.shape[1] * queries.shape[1])
        keys = np.sort(_sort_keys(squares, listed))[:, : self._k]
        found, is_sure = keys & INDEX_MASK, keys[:, -1].view(float) < floor
        if not is_sure.all():
            found[~is_sure] = self._of_all(queries[~is_sure])
        return found

    def _of_all(self, queries: Array) -> Ints:
        return smallest(self._exact.squared_distances(queries).reshape(-1, self._size), self._k)


def nearest(points: Array, queries: Array, k: int) -> Ints:
    """The k points nearest to each query, nearest first: (n_queries, k)."""
    if points.shape[1] <= TREE_FEATURES and min(len(points), len(queries)) >= TREE_SAMPLES:
        return _nearest_by_tree(points, queries, k)
    search = Search(points, k)
    return stack_blocks(
        lambda rows: search.nearest(queries[rows]),
        len(queries),
        len(points) + 2 * points.shape[1],
        search.rows,
    )


def nearest_others(points: Array, k: int) -> Ints:
    """Each point's k nearest other points, nearest first: (n_points, k)."""
    return without_self(nearest(points, points, k + 1))


def nearest_others_by(squares: Array, k: int) -> Ints:
    """The same from the squared distances between all points."""
    found = stack_blocks(
        lambda rows: smallest(squares[rows].copy(), k + 1), len(squares), 2 * len(squares)
    )
    return without_self(found)


def without_self(found: Ints) -> Ints:
    """Take point i out of row i. Where its duplicates have crowded it out, take the last."""
    if np.array_equal(found[:, 0], np.arange(len(found))):
        return found[:, 1:]
    own = found == np.arange(len(found))[:, None]
    own[:, -1] |= ~own.any(axis=1)
    return found[~own].reshape(len(found), -1)


def _nearest_by_tree(points: Array, queries: Array, k: int) -> Ints:
    from scipy.spatial import KDTree

    tree = KDTree(points, leafsize=16, balanced_tree=False, compact_nodes=False)

    def search(block: Array, width: int) -> Ints:
        """The tree settles ties as it likes, so look wider until none crosses the edge."""
        width = min(width, len(points))
        lengths, found = (part.reshape(len(block), width) for part in tree.query(block, width))
        keys = _sort_keys(lengths**2, found)
        keys.sort()
        result = keys[:, :k] & INDEX_MASK
        tied = np.flatnonzero(keys[:, k - 1] >> INDEX_BITS == keys[:, -1] >> INDEX_BITS)
        if len(tied) and width < len(points):
            distinct, copies = np.unique(block[tied], axis=0, return_inverse=True)
            result[tied] = search(distinct, 2 * width)[copies]
        return result

    # In the tree's own order, each query walks the branches that the last one left in the cache.
    order = tree.indices if queries is points else np.arange(len(queries))
    found = np.empty((len(queries), k), dtype=np.intp)
    found[order] = stack_blocks(
        lambda rows: search(queries[order[rows]], k + 1), len(queries), 20 * k
    )
    return found
