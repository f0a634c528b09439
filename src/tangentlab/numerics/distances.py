"""Euclidean distances at the speed of a matrix product and the accuracy of a subtraction."""

import numpy as np

from tangentlab.numerics.arrays import Array, Ints, squared_lengths
from tangentlab.numerics.parallel import stack_blocks

CANCELLED = 1e-4  # a result this much smaller than its terms has lost too many digits
GEMM_ROWS = 128  # fewer queries than this in a block, and the product waits on memory


def robust_centre(points: Array) -> Array:
    """A point amid the samples, which a few far ones do not move."""
    few = np.sort(points[:: max(1, len(points) // 15)], axis=0)
    return few[len(few) // 2]


class Points:
    """Samples prepared for many distance queries, optionally in another `order`."""

    def __init__(self, points: Array, order: Ints | None = None) -> None:
        self._points = points
        self._order = np.arange(len(points)) if order is None else order
        self._centre = robust_centre(points)

        def extended(rows: slice) -> Array:
            centred = points[self._order[rows]] - self._centre
            return np.column_stack([centred, squared_lengths(centred), np.ones(len(centred))])

        # With two more columns, |q|² + |p|² − 2 q·p is a single product.
        self._extended = stack_blocks(extended, len(self._order), points.shape[1])

    def __len__(self) -> int:
        return len(self._order)

    def squared_distances(self, queries: Array) -> Array:
        """Returns (n_queries, n_points), each right to about ten digits."""
        centred = queries - self._centre
        lengths = squared_lengths(centred)
        extended = np.column_stack([-2 * centred, np.ones(len(centred)), lengths])
        squares = extended @ self._extended.T

        rows, columns = np.divmod(np.flatnonzero(squares < CANCELLED * lengths[:, None]), len(self))

        def subtracted(pairs: slice) -> Array:
            return squared_lengths(queries[rows[pairs]] - self._points[self._order[columns[pairs]]])

        if len(rows):
            squares[rows, columns] = stack_blocks(subtracted, len(rows), queries.shape[1])
        return squares
