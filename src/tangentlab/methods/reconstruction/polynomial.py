"""NDANE's eq. 1: a sample as a polynomial in its neighbours, feature by feature."""

from collections.abc import Callable
from functools import cached_property, partial

import numpy as np

from tangentlab.numerics import Array, Ints, Learned, least_squares, squared_lengths, stack_blocks
from tangentlab.numerics.distances import CANCELLED, GEMM_ROWS, Points
from tangentlab.numerics.neighbours import smallest

TABULATED_TERMS = 1024  # a class with more terms than this gets no Gram matrix of its own


class Polynomial(Learned):
    """The terms of eq. 1. Shifting and scaling all values alike leaves their span as it is.

    ridge: eq. 2 gains this share of the squared length of each weighted term.
    """

    degree: int
    offset: float
    scale: float
    ridge: float = 0.0

    @classmethod
    def suiting(cls, samples: Array, degree: int, ridge: float) -> "Polynomial":
        few = samples[:: max(1, len(samples) // 15)]
        return cls(degree, float(np.median(samples.mean(axis=1))), float(few.std()) or 1.0, ridge)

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
        return _centred(powers).reshape(*samples.shape[:-2], -1, samples.shape[-1])

    def weights(self, targets: Array, pool: Array, neighbours: Ints) -> Array:
        """The W that minimise eq. 2. neighbours: (n_targets, k), rows of `pool`."""

        def block(rows: slice) -> Array:
            terms = self.terms(pool[neighbours[rows]])
            return least_squares.weights(terms, _centred(targets[rows]), self.ridge)

        return stack_blocks(block, len(targets), neighbours.shape[1] * self.degree * pool.shape[1])

    def combine(self, targets: Array, pool: Array, neighbours: Ints, weights: Array) -> Array:
        """Eq. 1. Of the targets it takes only their means, which are the constant terms."""

        def block(rows: slice) -> Array:
            varying = (weights[rows, None] @ self.terms(pool[neighbours[rows]]))[:, 0]
            return varying + targets[rows].mean(axis=1, keepdims=True)

        return stack_blocks(block, len(targets), weights.shape[1] * pool.shape[1])


def _centred(rows: Array) -> Array:
    return rows - rows.mean(axis=-1, keepdims=True)


class Batch:
    """Classes of one size, which reconstruct together. pools: (n_classes, size, n_features).

    There is one least-squares problem for each sample and class, in that order.
    """

    def __init__(self, pools: Array, n_neighbors: int, polynomial: Polynomial) -> None:
        self.pools, self.polynomial = pools, polynomial
        self.n_classes, self.size, self.n_features = pools.shape
        self.k = min(n_neighbors, self.size)

    @staticmethod
    def suiting(pools: Array, n_neighbors: int, polynomial: Polynomial) -> "Batch":
        small = 0 < pools.shape[1] * polynomial.degree <= TABULATED_TERMS
        return (TabulatedBatch if small else Batch)(pools, n_neighbors, polynomial)

    @cached_property
    def _points(self) -> Points:
        return Points(self.pools.reshape(-1, self.n_features))

    def squared_residuals(self, samples: Array) -> Array:
        """Returns (n_samples, n_classes)."""
        return stack_blocks(lambda rows: self._block(samples[rows]), len(samples), *self._blocking)

    @property
    def _blocking(self) -> tuple[int, int]:
        n_terms = self.k * self.polynomial.degree
        return self.n_classes * (self.size + n_terms * self.n_features), 64

    def _block(self, samples: Array) -> Array:
        squares = self._points.squared_distances(samples).reshape(-1, self.size)
        if self.polynomial.degree == 0:
            return squares.min(axis=1).reshape(-1, self.n_classes)
        columns_of = partial(self._columns, _centred(samples), smallest(squares, self.k))
        columns = columns_of(np.arange(len(squares)))
        return self._solved(np.moveaxis(columns @ columns.mT, 0, 2).copy(), columns_of)

    def _columns(self, targets: Array, neighbours: Ints, problems: Ints) -> Array:
        """Some problems' terms and, last, their targets."""
        sample, label = np.divmod(problems, self.n_classes)
        terms = self.polynomial.terms(self.pools[label[:, None], neighbours[problems]])
        return np.concatenate([terms, targets[sample, None]], axis=1)

    def _solved(self, grams: Array, columns_of: Callable[[Ints], Array]) -> Array:
        ridge = self.polynomial.ridge
        residuals = least_squares.squared_residuals(grams, columns_of, self.n_features, ridge)
        return residuals.reshape(-1, self.n_classes)


class TabulatedBatch(Batch):
    """Small classes have the Gram matrix of all their terms worked out once. One product of the
    samples with all terms then gives both their neighbours and the rest of their normal equations.
    """

    def __init__(self, pools: Array, n_neighbors: int, polynomial: Polynomial) -> None:
        super().__init__(pools, n_neighbors, polynomial)
        blocking = len(pools), pools[0].size
        terms = stack_blocks(lambda part: polynomial.terms(pools[part]), *blocking)
        self._table = stack_blocks(lambda part: terms[part] @ terms[part].mT, *blocking)
        self._terms = terms.reshape(-1, self.n_features)
        self._means = pools.mean(axis=2).ravel()
        self._lengths = polynomial.scale**2 * squared_lengths(self._terms[:: polynomial.degree])

    @property
    def _blocking(self) -> tuple[int, int]:
        return self.n_classes * (self.size + (self.k * self.polynomial.degree) ** 2), GEMM_ROWS

    def _block(self, samples: Array) -> Array:
        targets, degree = _centred(samples), self.polynomial.degree
        products, lengths = targets @ self._terms.T, squared_lengths(targets)
        neighbours = smallest(self._squared_distances(samples, products, lengths), self.k)

        sample, label = np.divmod(np.arange(len(neighbours)), self.n_classes)
        used = (neighbours.T[:, None] * degree + np.arange(degree)[:, None]).reshape(-1, len(label))
        width = self.size * degree
        rows = label * width + used
        grams = np.empty((len(used) + 1, len(used) + 1, len(label)))  # the upper triangles suffice
        for j, row in enumerate(rows):
            grams[j, j:-1] = self._table.take(row * width + used[j:])
        grams[:-1, -1] = products.take(sample * len(self._terms) + rows)
        grams[-1, -1] = lengths[sample]
        return self._solved(grams, partial(self._columns, targets, neighbours))

    def _squared_distances(self, samples: Array, products: Array, lengths: Array) -> Array:
        """A first power is its sample less the mean, so only the means' distance is missing."""
        squares = -2 * self.polynomial.scale * products[:, :: self.polynomial.degree]
        squares += self._lengths + lengths[:, None]
        squares += self.n_features * (samples.mean(axis=1, keepdims=True) - self._means) ** 2
        cancelled = squares.min(axis=1) <= CANCELLED * lengths
        if cancelled.any():
            squares[cancelled] = self._points.squared_distances(samples[cancelled])
        return squares.reshape(-1, self.size)
