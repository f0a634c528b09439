"""Fisher's criterion with a ridge, for any scatter of what is to be ignored."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from tangentlab.errors import InputError
from tangentlab.fitting import Grid, Shape, Training, check_at_most, check_classes, class_means
from tangentlab.numerics import Array, Linear, fix_signs, gram
from tangentlab.numerics.eigenproblem import orthogonal_directions, whitener
from tangentlab.numerics.principal import check_varied
from tangentlab.numerics.symmetric import solve_positive


@dataclass(frozen=True, eq=False)
class ClassScatters:
    """With a `basis`, everything is in its coordinates, and `reduced` is the training set there.

    means: the centred class means, each times the root of its size, so that S_b = meansᵀ means.
    within: S_w. level: its mean variance over the original features, the unit of the ridge.
    """

    mean: Array
    basis: Array | None
    reduced: Training | None
    means: Array
    within: Array
    level: float


def class_scatters(training: Training) -> ClassScatters:
    """Samples with very many features move into their own span first, which loses nothing."""
    check_varied(training.samples)
    n_samples, n_features = training.samples.shape
    mean, basis, reduced = training.samples.mean(axis=0), None, None
    if n_features > 2 * n_samples:
        axes, reduced = training.reduced(None)
        basis = axes.components
    samples, labels = (reduced or training).samples, training.classes
    means = class_means(samples, labels)
    within = gram(samples - means[labels])
    means = (means - samples.mean(axis=0)) * np.sqrt(np.bincount(labels))[:, None]
    # With one sample in each class there is no scatter within, and the ridge stands alone.
    level = max(np.trace(within), 1e-12 * np.sum(means**2)) / n_features
    return ClassScatters(mean, basis, reduced, means, within, float(level))


def most_components(shape: Shape) -> int:
    return max(1, min(shape.n_classes - 1, shape.rank))


def matching_grid(shape: Shape) -> Grid:
    """Every discriminant, matched by angle unless two classes leave only one."""
    metric = "cosine" if shape.n_classes > 2 else "euclidean"
    return {"n_components": [most_components(shape)], "metric": [metric]}


def check(shape: Shape, n_components: int, **_: Any) -> None:
    check_classes(shape)
    reason = f"{shape.n_classes} classes and n_features={shape.n_features}"
    check_at_most("n_components", n_components, most_components(shape), reason)


def discriminants(
    scatters: ClassScatters, ignored: Array, ridge: float, orthogonal: bool = False
) -> Linear:
    """Maximise aᵀ S_b a / aᵀ (ignored + ridge · level · I) a, with the denominator held at one.

    S_b has the rank of the class means, so one linear system replaces a large eigenproblem.
    """
    means, constraint = scatters.means, ignored.copy()
    if len(means) > len(constraint):  # the same S_b, from one row for each feature
        means = np.asarray(np.linalg.qr(means, mode="r"))
    constraint[np.diag_indices_from(constraint)] += ridge * scatters.level
    solved = solve_positive(constraint.copy() if orthogonal else constraint, means.T)
    ratios, vectors = np.linalg.eigh(means @ solved)
    count = min(int(np.sum(ratios > 1e-12 * ratios[-1])), len(scatters.means) - 1)
    if count == 0:
        raise InputError("all classes have the same mean. Check the labels.")
    ratios = ratios[::-1][:count]
    rows = (vectors[:, ::-1][:, :count] / np.sqrt(ratios)).T @ solved.T
    if orthogonal:
        found = orthogonal_directions(-means.T @ means, whitener(constraint), count)
        assert found.eigenvalues is not None
        rows, ratios = found.components, -found.eigenvalues
    rows = rows if scatters.basis is None else rows @ scatters.basis
    return Linear(scatters.mean, fix_signs(rows), ratios)


def memory(shape: Shape, **_: Any) -> float:
    side = shape.n_features if shape.n_features <= 2 * shape.n_samples else shape.n_samples
    return 8.0 * (shape.n_samples * shape.n_features + 12 * side**2)
