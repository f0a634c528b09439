"""NDANE's eq. 1: a sample as a polynomial in its neighbours, feature by feature."""

from collections.abc import Callable

import numpy as np

from tangentlab.numerics import (
    Array,
    Ints,
    Learned,
    least_squares,
    serial_blas,
    squared_lengths,
    stack_blocks,
)

SPARSE = 20  # members for each neighbour, past which gathering beats a product with all of them


class Polynomial(Learned):
    """The terms of eq. 1. Shifting and scaling all values alike leaves their span as it is.

    ridge: eq. 2 gains this share of the squared length of each weighted term.
    """

    degree: int
    offset: float
    scale: float
    ridge: float = 0.0

    @classmethod
    def suiting(cls, samples: Array) -> "Polynomial":
        few = samples[:: max(1, len(samples) // 15)]
        return cls(1, float(np.median(samples.mean(axis=1))), float(few.std()) or 1.0)

    def terms(self, samples: Array) -> Array:
        """Powers of (…, k, n_features) as (…, k · degree, n_features), neighbour by neighbour.

        Each has its mean taken out, which stands in for the constant term L.
        """
        powers = np.empty((*samples.shape[:-1], self.degree, samples.shape[-1]))
        base = np.subtract(samples, self.offset, out=powers[..., 0, :])
        base /= self.scale
        for m in range(1, self.degree):
            np.multiply(powers[..., m - 1, :], base, out=powers[..., m, :])
        powers -= powers[..., :1].copy()  # so that a constant row becomes exactly zero
        powers -= powers.mean(axis=-1, keepdims=True)
        return powers.reshape(*samples.shape[:-2], -1, samples.shape[-1])

    def terms_from(self, pool: Array, n_uses: int) -> Callable[[Ints], Array]:
        """The terms of any rows of `pool`, worked out ahead if each is used more than once."""
        if n_uses <= len(pool):
            return lambda rows: self.terms(pool[rows])
        terms = stack_blocks(lambda rows: self.terms(pool[rows, None]), *pool.shape)
        return lambda rows: terms[rows].reshape(len(rows), -1, pool.shape[1])

    def _equations(
        self, targets: Array, pool: Array, neighbours: Ints
    ) -> tuple[Array, Callable[[Ints], Array]]:
        """The Gram matrix of each target's terms and, last, itself; and a way to those vectors."""
        targets, count = centred(targets), neighbours.shape[1] * self.degree
        is_small = _is_small(pool, neighbours)
        terms_of = self.terms_from(pool, 0 if is_small else neighbours.size)

        def columns_of(rows: Ints | slice) -> Array:
            return np.hstack([terms_of(neighbours[rows]), targets[rows, None]])

        def block(rows: slice) -> Array:
            columns = columns_of(rows)
            return columns @ columns.mT

        if not is_small:
            return stack_blocks(block, len(targets), count * pool.shape[1]), columns_of
        terms, grams = self.terms(pool), np.empty((len(targets), count + 1, count + 1))
        used = (neighbours[:, :, None] * self.degree + np.arange(self.degree)).reshape(-1, count)
        grams[:, :-1, :-1] = (terms @ terms.T)[used[:, :, None], used[:, None]]
        grams[:, -1, :-1] = grams[:, :-1, -1] = np.take_along_axis(targets @ terms.T, used, axis=1)
        grams[:, -1, -1] = squared_lengths(targets)
        return grams, columns_of

    @serial_blas
    def weights(self, targets: Array, pool: Array, neighbours: Ints) -> Array:
        """The W that minimise eq. 2. neighbours: (n_targets, k), rows of `pool`."""
        grams, columns_of = self._equations(targets, pool, neighbours)
        return least_squares.weights_from(grams, columns_of, pool.shape[1], self.ridge)

    @serial_blas
    def errors(self, targets: Array, pool: Array, neighbours: Ints) -> Array:
        """The root of eq. 2's minimum with the first 1, 2, … neighbours: (k, n_targets)."""
        grams, columns_of = self._equations(targets, pool, neighbours)
        counts = [self.degree * (k + 1) for k in range(neighbours.shape[1])]
        grams, length = np.moveaxis(grams, 0, 2).copy(), pool.shape[1]
        return np.sqrt(
            least_squares.squared_residuals(grams, counts, columns_of, length, self.ridge)
        )

    @serial_blas
    def combine(self, targets: Array, pool: Array, neighbours: Ints, weights: Array) -> Array:
        """Eq. 1. Of the targets it takes only their means, which are the constant terms."""
        if _is_small(pool, neighbours):
            spread = np.zeros((len(targets), len(pool), self.degree))
            places = np.arange(len(targets))[:, None], neighbours
            np.add.at(spread, places, weights.reshape(*neighbours.shape, -1))
            varying = spread.reshape(len(targets), -1) @ self.terms(pool)
            return varying + targets.mean(axis=1, keepdims=True)
        terms_of = self.terms_from(pool, neighbours.size)

        def block(rows: slice) -> Array:
            varying = (weights[rows, None] @ terms_of(neighbours[rows]))[:, 0]
            return varying + targets[rows].mean(axis=1, keepdims=True)

        return stack_blocks(block, len(targets), weights.shape[1] * pool.shape[1])


def _is_small(pool: Array, neighbours: Ints) -> bool:
    return len(pool) <= min(neighbours.size, SPARSE * neighbours.shape[1])


def centred(rows: Array) -> Array:
    return rows - rows.mean(axis=-1, keepdims=True)
