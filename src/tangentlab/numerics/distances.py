"""Euclidean distances at the speed of a matrix product and the accuracy of a subtraction."""

import numpy as np

from tangentlab.numerics.arrays import Array, squared_lengths
from tangentlab.numerics.parallel import in_blocks, stack_blocks
from tangentlab.numerics.principal import mean_of

CANCELLED = 1e-4  # a result this much smaller than its terms has lost too many digits
GEMM_ROWS = 128  # fewer queries than this in a block, and the product waits on memory


def robust_centre(points: Array) -> Array:
    """A point amid the samples, which a few far ones do not move."""
    few = np.sort(points[:: max(1, len(points) // 15)], axis=0)
    return few[len(few) // 2]


class Points:
    """Samples prepared for many distance queries."""

    def __init__(self, points: Array) -> None:
        self._points = points
        self._centre = robust_centre(points)
        # With two more columns, |q|² + |p|² − 2 q·p is a single product.
        self._extended = np.empty((len(points), points.shape[1] + 2))

        def fill(rows: slice) -> None:
            extended = self._extended[rows]
            centred = np.subtract(points[rows], self._centre, out=extended[:, :-2])
            extended[:, -2], extended[:, -1] = squared_lengths(centred), 1

        list(in_blocks(fill, *points.shape))

    def __len__(self) -> int:
        return len(self._points)

    def squared_distances(self, queries: Array, some: slice = slice(None)) -> Array:
        """To all points or `some`: (n_queries, n_points), each right to about ten digits."""
        centred = queries - self._centre
        lengths, points = squared_lengths(centred), self._points[some]
        extended = np.column_stack([-2 * centred, np.ones(len(centred)), lengths])
        squares = extended @ self._extended[some].T

        cancelled = np.flatnonzero(squares < CANCELLED * lengths[:, None])
        rows, columns = np.divmod(cancelled, len(points))

        def subtracted(pairs: slice) -> Array:
            return squared_lengths(queries[rows[pairs]] - points[columns[pairs]])

        if len(rows):
            squares[rows, columns] = stack_blocks(subtracted, len(rows), queries.shape[1])
        return squares

    def among_themselves(self) -> Array:
        """Their squared distances, of which each pair is worked out once."""
        squares = np.empty((len(self), len(self)))

        def block(rows: slice) -> None:
            later = slice(rows.start, None)
            squares[rows, later] = self.squared_distances(self._points[rows], later)
            squares[rows.stop :, rows] = squares[rows, rows.stop :].T

        list(in_blocks(block, len(self), len(self) + 2 * self._points.shape[1], GEMM_ROWS))
        return squares

    @property
    def mean_square(self) -> float:
        """Of the distances between all pairs of points."""
        means = mean_of(self._extended)
        return 2 * float(means[-2] - squared_lengths(means[:-2]))
