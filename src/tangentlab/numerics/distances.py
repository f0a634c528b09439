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
        self._extended = np.empty((len(points), points.shape[1] + 2))
        list(
            in_blocks(lambda rows: self._extend(points[rows], self._extended[rows]), *points.shape)
        )

    def __len__(self) -> int:
        return len(self._points)

    def _extend(self, samples: Array, out: Array) -> None:
        """With two more columns, |q|² + |p|² − 2 q·p is a single product."""
        centred = np.subtract(samples, self._centre, out=out[:, :-2])
        out[:, -2], out[:, -1] = squared_lengths(centred), 1

    def squared_distances(self, queries: Array) -> Array:
        """(n_queries, n_points), each right to about ten digits."""
        self._extend(queries, extended := np.empty((len(queries), queries.shape[1] + 2)))
        return _mended(_products(extended, self._extended), extended, queries, self._points)

    def among_themselves(self) -> Array:
        """Their squared distances, of which each pair is worked out once."""
        squares, points, extended = np.empty((len(self), len(self))), self._points, self._extended

        def block(rows: slice) -> None:
            later = slice(rows.start, None)
            np.fill_diagonal(found := _products(extended[rows], extended[later]), np.inf)
            squares[rows, later] = _mended(found, extended[rows], points[rows], points[later])
            squares[rows.stop :, rows] = squares[rows, rows.stop :].T

        list(in_blocks(block, len(self), len(self) + 2 * points.shape[1], GEMM_ROWS))
        np.fill_diagonal(squares, 0)
        return squares

    @property
    def mean_square(self) -> float:
        """Of the distances between all pairs of points."""
        means = mean_of(self._extended)
        return 2 * float(means[-2] - squared_lengths(means[:-2]))


def _products(queries: Array, points: Array) -> Array:
    """Both are extended."""
    left = -2 * queries
    left[:, -2], left[:, -1] = 1, queries[:, -2]
    return left @ points.T


def _mended(squares: Array, extended: Array, queries: Array, points: Array) -> Array:
    """Where the product has cancelled, by subtraction. extended: the queries'."""
    cancelled = np.flatnonzero(squares < CANCELLED * extended[:, -2:-1])
    rows, columns = np.divmod(cancelled, len(points))

    def subtracted(pairs: slice) -> Array:
        return squared_lengths(queries[rows[pairs]] - points[columns[pairs]])

    if len(rows):
        squares[rows, columns] = stack_blocks(subtracted, len(rows), queries.shape[1])
    return squares
