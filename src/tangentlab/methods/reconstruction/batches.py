"""NDANE's eq. 2 for every sample and class, and for several numbers of neighbours and degrees."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from tangentlab.methods.reconstruction.polynomial import Polynomial, centred
from tangentlab.numerics import Array, Ints, least_squares, squared_lengths, stack_blocks
from tangentlab.numerics.distances import CANCELLED, GEMM_ROWS
from tangentlab.numerics.neighbours import Search, smallest

BATCH_SAMPLES, BATCH_VALUES = 2048, 2**23
TABULATED_TERMS = 4096  # a class with more terms than this gets no Gram matrix of its own
GATHERING = 300  # multiplications that one large product does while a value is gathered and used
GRAM_VALUES = 3 * 2**20  # of the problems that are solved at once

Order = tuple[int, int]  # a number of neighbours, and a degree


def squared_residuals(
    gallery: Array,
    classes: list[Ints],
    samples: Array,
    polynomial: Polynomial,
    orders: Sequence[Order],
) -> Array:
    """classes: the rows of each in `gallery`. Returns (len(orders), n_samples, n_classes)."""
    squares = np.empty((len(samples), len(classes), len(orders)))
    k, degree = np.max(orders, axis=0).tolist()
    polynomial = replace(polynomial, degree=degree)
    for labels in _batches(classes, gallery.shape[1]):
        pools = gallery[np.array([classes[label] for label in labels])]
        size = pools.shape[1]
        tabulating = size * (size * degree + 2 * len(samples))
        pays = tabulating < len(samples) * min(k, size) * GATHERING
        kind = TabulatedBatch if pays and size * degree <= TABULATED_TERMS else Batch
        found = kind(pools, polynomial, orders, len(samples)).squared_residuals(samples)
        squares[:, labels] = found
    return np.moveaxis(squares, 2, 0)


def _batches(classes: list[Ints], n_features: int) -> Iterator[Ints]:
    sizes = np.array([len(rows) for rows in classes])
    for size in np.unique(sizes):
        labels = np.flatnonzero(sizes == size)
        step = max(1, min(BATCH_SAMPLES, BATCH_VALUES // n_features) // size)
        yield from np.split(labels, np.arange(step, len(labels), step))


class Batch:
    """Classes of one size, which reconstruct together. pools: (n_classes, size, n_features).

    There is one least-squares problem for each sample and class, in that order.
    """

    def __init__(
        self, pools: Array, polynomial: Polynomial, orders: Sequence[Order], n_samples: int
    ) -> None:
        self.n_classes, self.size, self.n_features = pools.shape
        self.pool, self.polynomial = pools.reshape(-1, self.n_features), polynomial
        self.orders = np.minimum(orders, (self.size, polynomial.degree))
        self.k, self._rows = int(self.orders[:, 0].max()), GEMM_ROWS
        self._prepare(n_samples)

    def _prepare(self, n_samples: int) -> None:
        self._search = Search(self.pool, self.k, self.n_classes)
        self._rows = self._search.rows
        self._terms_of = self.polynomial.terms_from(self.pool, n_samples * self.n_classes * self.k)

    def squared_residuals(self, samples: Array) -> Array:
        """Returns (n_samples, n_classes, len(orders))."""
        width = max(len(self.pool) * self.polynomial.degree, self.n_features)
        least = max(self._rows, min(self.n_features // 32, 512))  # each block reads all terms
        found = stack_blocks(lambda rows: self._block(samples[rows]), len(samples), width, least)
        return found.reshape(len(samples), self.n_classes, -1)

    def _block(self, samples: Array) -> Array:
        columns_of = partial(self._columns, centred(samples), self._search.nearest(samples))

        def products(problems: Ints, part: slice) -> Array:
            columns = columns_of(problems[part])
            return columns @ columns.mT

        def grams_of(problems: Ints) -> Array:
            values = self.k * self.polynomial.degree * self.n_features
            grams = stack_blocks(partial(products, problems), len(problems), values)
            return np.moveaxis(grams, 0, 2).copy()

        return self._solved(len(samples), grams_of, columns_of)

    def _columns(self, targets: Array, neighbours: Ints, problems: Ints) -> Array:
        """Some problems' terms and, last, their targets."""
        sample, label = np.divmod(problems, self.n_classes)
        terms = self._terms_of(label[:, None] * self.size + neighbours[problems])
        return np.concatenate([terms, targets[sample, None]], axis=1)

    def _solved(
        self, n_samples: int, grams_of: Callable[[Ints], Array], columns_of: Callable[[Ints], Array]
    ) -> Array:
        """Returns (n_samples, n_classes · len(orders)). Fewer neighbours are solved on the way."""
        (ks, degrees), top = self.orders.T, self.polynomial.degree
        squares = np.empty((n_samples * self.n_classes, len(ks)))
        step = max(64, GRAM_VALUES // (self.k * top + 1) ** 2)

        def chosen(problems: Ints, used: Ints, some: Ints) -> Array:
            return columns_of(problems[some])[:, used]

        for problems in np.split(np.arange(len(squares)), range(step, len(squares), step)):
            grams = grams_of(problems)
            for degree in np.unique(degrees):  # the highest comes last, and may use the grams up
                wanted = degrees == degree
                terms = np.arange(ks[wanted].max())[:, None] * top + np.arange(degree)
                used = np.append(terms, len(grams) - 1)
                squares[np.ix_(problems, wanted)] = least_squares.squared_residuals(
                    grams if len(used) == len(grams) else grams[np.ix_(used, used)],
                    (ks[wanted] * degree).tolist(),
                    partial(chosen, problems, used),
                    self.n_features,
                    self.polynomial.ridge,
                ).T
        return squares.reshape(n_samples, -1)


class TabulatedBatch(Batch):
    """Where it pays, a class has the Gram matrix of all its terms worked out once. One product of
    the samples with all terms then gives both their neighbours and the rest of their equations.
    """

    def _prepare(self, n_samples: int) -> None:
        polynomial, pool = self.polynomial, self.pool
        pools = pool.reshape(self.n_classes, self.size, -1)
        blocking = len(pools), pools[0].size
        terms = stack_blocks(lambda part: polynomial.terms(pools[part]), *blocking)
        self._table = stack_blocks(lambda part: terms[part] @ terms[part].mT, *blocking)
        self._terms = terms.reshape(-1, self.n_features)
        self._terms_of = lambda rows: polynomial.terms(pool[rows])
        self._means = self.pool.mean(axis=1)
        self._lengths = polynomial.scale**2 * squared_lengths(self._terms[:: polynomial.degree])

    def _block(self, samples: Array) -> Array:
        means, degree = samples.mean(axis=1, keepdims=True), self.polynomial.degree
        targets = samples - means
        products, lengths = targets @ self._terms.T, squared_lengths(targets)
        neighbours = smallest(self._squared_distances(samples, means, products, lengths), self.k)

        def grams_of(problems: Ints) -> Array:
            (sample, label), width = np.divmod(problems, self.n_classes), self.size * degree
            used = neighbours[problems].T[:, None] * degree + np.arange(degree)[:, None]
            used = np.ascontiguousarray(used.reshape(-1, len(problems)))
            rows = label * width + used
            grams = np.empty((len(used) + 1, len(used) + 1, len(problems)))
            for j, row in enumerate(rows):  # the upper triangles suffice
                self._table.take(row * width + used[j:], out=grams[j, j:-1], mode="wrap")
            grams[:-1, -1] = products.take(sample * len(self._terms) + rows)
            grams[-1, -1] = lengths[sample]
            return grams

        return self._solved(len(samples), grams_of, partial(self._columns, targets, neighbours))

    def _squared_distances(
        self, samples: Array, means: Array, products: Array, lengths: Array
    ) -> Array:
        """A first power is its sample less the mean, so only the means' distance is missing."""
        squares = -2 * self.polynomial.scale * products[:, :: self.polynomial.degree]
        squares += self._lengths + lengths[:, None]
        squares += self.n_features * (means - self._means) ** 2
        for sample in np.flatnonzero(squares.min(axis=1) <= CANCELLED * lengths):
            near = squares[sample] <= CANCELLED * lengths[sample]
            squares[sample, near] = squared_lengths(self.pool[near] - samples[sample])
        return squares.reshape(-1, self.size)
