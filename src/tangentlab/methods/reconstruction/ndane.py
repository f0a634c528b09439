"""Neighbourhood dependent approximation by nonlinear embedding (Alex, Asari and Mathew 2011)."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from tangentlab.errors import InputError
from tangentlab.fitting import Grid, Nearest, Settings, Shape, Training, by_class, closest
from tangentlab.methods.reconstruction.batches import squared_residuals
from tangentlab.methods.reconstruction.polynomial import Polynomial
from tangentlab.numerics import Array, Classifier, Ints, in_blocks, members_of
from tangentlab.numerics.neighbours import nearest, nearest_others
from tangentlab.numerics.principal import eigenpairs, principal_axes

PAPER_NEIGHBOURS, PAPER_DEGREE = 5, 2
MOST_NEIGHBOURS = 20  # that a default tries
LEFT_TO_GAIN = 0.05


def default_settings(
    n_features: int, n_neighbors: int | None = None, degree: int | None = None
) -> tuple[int, int]:
    """The paper's k and degree, or less, so that the terms number at most half of the features.

    Below four features no polynomial is that short. Degree 0 then stands for the nearest
    neighbour as it is.
    """
    terms = n_features // 2 - 1
    if degree == 0 or (terms < 1 and n_neighbors is None and degree is None):
        return n_neighbors or 1, 0
    if degree is None:
        degree = PAPER_DEGREE if (n_neighbors or PAPER_NEIGHBOURS) * PAPER_DEGREE <= terms else 1
    return n_neighbors or max(1, min(PAPER_NEIGHBOURS, terms // degree)), degree


def grid(shape: Shape, given: Grid) -> Grid:
    k, degree = default_settings(
        shape.n_features,
        max((k for k in given.get("n_neighbors", []) if k != "auto"), default=None),
        max(given.get("degree", []), default=None),
    )
    whole = max(shape.class_sizes, default=1)
    more = [n for n in (10, MOST_NEIGHBOURS) if n * degree < shape.n_features // 2]
    tried = [min(n, whole) for n in (k, *(n for n in (1, 2, 3) if n < k), *more)]
    # Inner folds shrink the classes, and cannot tell nearly all of a class from the whole of it.
    neighbours = [n for n in tried if n <= whole - 3 or n == max(tried)]
    return {
        "n_neighbors": list(dict.fromkeys(neighbours)),
        "degree": list(range(degree, 0, -1)) or [0],
        "reconstruct_training": [True, False],
        "ridge": [0.0],
        "max_variance": [1.0],
    }


def skips(shape: Shape, given: Grid, settings: Settings) -> bool:
    """Each k and degree has other reconstructions of the training samples, which cost much and
    seldom help. Where nothing is given, they are tried only as the paper has them.
    """
    if given.keys() & {"n_neighbors", "degree", "reconstruct_training"}:
        return False
    k, degree = default_settings(shape.n_features)
    papers = min(k, max(shape.class_sizes, default=1)), degree
    order = settings["n_neighbors"], settings["degree"]
    return settings["reconstruct_training"] and order != papers


def check(shape: Shape, n_neighbors: int | str, degree: int, **_: Any) -> None:
    if not shape.class_sizes:
        raise InputError("this method needs labels, and the data has none. Give labels.")
    _check_terms(shape.n_features, n_neighbors if isinstance(n_neighbors, int) else 1, degree)


def memory(shape: Shape, **_: Any) -> float:
    return 8.0 * (shape.n_samples + 4 * max(shape.class_sizes)) * shape.n_features


def _check_terms(n_features: int, n_neighbors: int, degree: int) -> None:
    if degree and 1 + n_neighbors * degree >= n_features:
        raise InputError(
            f"n_neighbors={n_neighbors} and degree={degree} make {1 + n_neighbors * degree} terms, "
            f"and with n_features={n_features} distinct features every class would reconstruct "
            "every sample exactly.\nUse a smaller n_neighbors or degree, or leave both out."
        )


def distinct_features(training: Training) -> int:
    """A repeated column is the same equation again, and counts once."""
    mixture = np.random.default_rng(0).random(len(training.samples))
    return len(np.unique(np.einsum("n,nf->f", mixture, training.samples)))


class Manifolds(Classifier):
    """Each class's training samples, from which it reconstructs a new one (section 2.3).

    With `neighbours` and `weights`, each training sample gives way to its reconstruction.
    With `owners`, the labels number sub-manifolds, and it gives the class of each, ascending.
    """

    samples: Array
    labels: Ints
    n_neighbors: int
    polynomial: Polynomial
    neighbours: Ints | None = None
    weights: Array | None = None
    owners: Ints | None = None

    @cached_property
    def gallery(self) -> Array:
        if self.neighbours is None or self.weights is None:
            return self.samples
        gallery, neighbours, weights = np.empty_like(self.samples), self.neighbours, self.weights

        def fill(members: Ints) -> None:
            pool, found = self.samples[members], np.searchsorted(members, neighbours[members])
            gallery[members] = self.polynomial.combine(pool, pool, found, weights[members])

        _for_each_class(fill, members_of(self.labels), self.samples)
        return gallery

    def distances(self, samples: Array) -> Array:
        """D_class of eq. 3."""
        return self._by_owner(_residuals([self], samples)[0])

    def _by_owner(self, residuals: Array) -> Array:
        if self.owners is None:
            return residuals
        return np.minimum.reduceat(residuals, by_class(self.owners)[1], axis=1)

    def reconstruct(self, samples: Array) -> Array:
        """Each sample as the class that it is assigned to reconstructs it."""
        assigned = closest(_residuals([self], samples)[0])
        result = np.empty_like(samples)
        for label in np.unique(assigned):
            pool, targets = self.gallery[self.labels == label], samples[assigned == label]
            neighbours = nearest(pool, targets, min(self.n_neighbors, len(pool)))
            if self.polynomial.degree == 0:
                result[assigned == label] = pool[neighbours[:, 0]]
                continue
            weights = self.polynomial.weights(targets, pool, neighbours)
            result[assigned == label] = self.polynomial.combine(targets, pool, neighbours, weights)
        return result


def _residuals(family: Sequence[Manifolds], samples: Array) -> Array:
    """Of fits that differ only in k and degree: (len(family), n_samples, n_classes)."""
    first, orders = family[0], [(each.n_neighbors, each.polynomial.degree) for each in family]
    if first.polynomial.degree == 0:
        return Nearest(first.gallery, first.labels, "euclidean").distances(samples)[None]
    classes = members_of(first.labels)
    return np.sqrt(squared_residuals(first.gallery, classes, samples, first.polynomial, orders))


def distances_together(fits: Sequence[Manifolds], samples: Array) -> list[Array]:
    families, found = defaultdict[object, list[Manifolds]](list), dict[Manifolds, Array]()
    for each in fits:
        is_plain = each.weights is None and each.owners is None and each.polynomial.degree
        families[each.polynomial.ridge if is_plain else each].append(each)
    for family in families.values():
        # Copies, so that no gallery outlives its use.
        found |= zip(family, _residuals(list(map(replace, family)), samples), strict=True)
    return [each._by_owner(found[each]) for each in fits]


def fit(
    training: Training,
    n_neighbors: int | str,
    degree: int,
    reconstruct_training: bool,
    ridge: float,
    max_variance: float,
) -> Manifolds:
    samples, labels, owners = training.samples, training.classes, None
    polynomial = replace(training.of_samples(Polynomial.suiting), degree=degree, ridge=ridge)
    k = n_neighbors if isinstance(n_neighbors, int) else chosen_neighbours(training, polynomial)
    _check_terms(training.shared(distinct_features), k, degree)
    if max_variance < 1:
        labels, owners = sub_manifolds(samples, labels, max_variance, smallest=k + 1)
    if not (reconstruct_training and degree):
        return Manifolds(samples, labels, k, polynomial, owners=owners)
    neighbours, weights = relationships(samples, labels, k, polynomial)
    return Manifolds(samples, labels, k, polynomial, neighbours, weights, owners)


def chosen_neighbours(training: Training, polynomial: Polynomial) -> int:
    """Reconstruct each training sample from the others of its class. The error falls from one
    neighbour to the most that the data allows; this is the least k that achieves 95% of that fall.
    """
    samples, whole = training.samples, max(training.shape.class_sizes)
    terms = training.shared(distinct_features) // 2 - 1
    most = max(1, min(MOST_NEIGHBOURS, whole, terms // max(polynomial.degree, 1)))
    if most == 1 or not polynomial.degree:
        return 1

    classes = [members for members in members_of(training.classes) if len(members) > 1]
    errors = np.zeros((most, len(samples)))

    def fill(members: Ints) -> None:
        pool, k = samples[members], min(most, len(members) - 1)
        found = polynomial.errors(pool, pool, nearest_others(pool, k))
        errors[:, members] = found[np.minimum(np.arange(most), k - 1)]

    _for_each_class(fill, classes, samples)
    error = errors.mean(axis=1)
    k = 1 + int(np.argmax(error <= error[-1] + LEFT_TO_GAIN * max(error[0] - error[-1], 0)))
    # All the others of a training sample are, for a new sample, the whole class.
    return most if k >= whole - 1 else k


def sub_manifolds(
    samples: Array, labels: Ints, max_variance: float, smallest: int
) -> tuple[Ints, Ints]:
    """Halve each class across its first principal axis, and again, until a part has at most
    `max_variance` of the class's variance or its halves would have fewer than `smallest` samples.

    Returns each sample's part, and each part's class.
    """

    def divide(members: Ints, limit: float) -> list[Ints]:
        pool = samples[members]
        if len(members) < 2 * smallest or pool.var(axis=0).sum() <= limit:
            return [members]
        along = principal_axes(pool, eigenpairs(pool, 1), 1).transform(pool)[:, 0]
        cut = min(max(int(np.sum(along < 0)), smallest), len(members) - smallest)
        halves = np.split(members[np.argsort(along, kind="stable")], [cut])
        return [part for half in halves for part in divide(half, limit)]

    parts, owners = np.empty_like(labels), list[int]()
    for label, members in enumerate(members_of(labels)):
        for part in divide(members, max_variance * samples[members].var(axis=0).sum()):
            parts[part] = len(owners)
            owners.append(label)
    return parts, np.array(owners)


def relationships(
    samples: Array, labels: Ints, n_neighbors: int, polynomial: Polynomial
) -> tuple[Ints, Array]:
    """Section 2.2: each sample's nearest others in its class, and their weights.

    A small class leaves the spare weights at zero. A lone sample is its own neighbour.
    """
    classes = members_of(labels)
    width = min(n_neighbors, max(1, max(map(len, classes)) - 1))
    neighbours = np.zeros((len(samples), width), dtype=np.intp)
    weights = np.zeros((len(samples), width * polynomial.degree))

    def fill(members: Ints) -> None:
        pool, k = samples[members], min(width, len(members) - 1)
        found = nearest_others(pool, k) if k else np.zeros((1, 1), dtype=np.intp)
        neighbours[members, : found.shape[1]] = members[found]
        weights[members, : found.shape[1] * polynomial.degree] = polynomial.weights(
            pool, pool, found
        )

    _for_each_class(fill, classes, samples)
    return neighbours, weights


def _for_each_class(work: Callable[[Ints], None], classes: list[Ints], samples: Array) -> None:
    values = samples.size // len(classes)
    list(in_blocks(lambda some: list(map(work, classes[some])), len(classes), values))
