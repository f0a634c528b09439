"""A shortlist of each query's nearest points, in single precision, which takes half the time."""

import numpy as np

from tangentlab.numerics.arrays import Array, Ints, squared_lengths
from tangentlab.numerics.distances import robust_centre
from tangentlab.numerics.parallel import in_blocks

GROUP = 16  # points, of which at first only the nearest is looked at
SINGLE = np.finfo(np.float32)


class Screen:
    """Points prepared for many shortlists."""

    def __init__(self, points: Array) -> None:
        self._centre, self._count = robust_centre(points), len(points)
        self._unit = float(np.ptp(points)) or 1.0
        # With one more column, |p|² − 2 q·p is a single product. The last groups are padded.
        self._extended = np.zeros((len(points) + -len(points) % GROUP, points.shape[1] + 1), "f4")
        self._extended[len(points) :, -1] = SINGLE.max / 2

        def fill(rows: slice) -> None:
            placed = self._placed(points[rows])
            self._extended[rows, :-1], self._extended[rows, -1] = placed, squared_lengths(placed)

        list(in_blocks(fill, *points.shape))

    def _placed(self, samples: Array) -> Array:
        placed = samples - self._centre
        return np.divide(placed, self._unit, out=placed)

    @np.errstate(over="ignore", invalid="ignore")
    def shortlist(self, queries: Array, count: int) -> tuple[Ints, Array]:
        """`count` points for each query, and a squared distance that all others exceed.

        That is NaN for a query too far away for single precision.
        """
        placed, rows = self._placed(queries), np.arange(len(queries))[:, None]
        extended = np.column_stack([-2 * placed, np.ones(len(placed))]).astype("f4")
        scores = (extended @ self._extended.T).reshape(len(queries), GROUP, -1)
        # The nearest points lie in the groups whose own nearest come first.
        groups = np.argpartition(scores.min(axis=1), count - 1)[:, :count]
        members = groups[:, None] + scores.shape[2] * np.arange(GROUP)[:, None]
        members = members.reshape(len(queries), -1)
        scores = scores.reshape(len(queries), -1)[rows, members]
        first = np.argpartition(scores, count - 1)[:, :count]

        lengths = squared_lengths(placed)
        edge = scores[rows[:, 0], first[:, -1]] + lengths
        # A product errs by a share of (|q| + |p|)², and within the edge |p| ≤ |q| + its root.
        reach = (2 * np.sqrt(lengths) + np.sqrt(np.abs(edge))) ** 2
        error = (extended.shape[1] + 4) * (SINGLE.eps * reach + SINGLE.tiny)
        floor = np.where(lengths < SINGLE.max / 8, edge - error, np.nan) * self._unit**2
        return np.minimum(members[rows, first], self._count - 1), floor
