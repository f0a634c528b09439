"""Fisherfaces: PCA, then linear discriminant analysis (Belhumeur, Hespanha and Kriegman 1997)."""

from typing import Any

import numpy as np

from tangentlab.errors import InputError
from tangentlab.fitting import (
    METRICS,
    Grid,
    Shape,
    Training,
    check_at_most,
    check_classes,
    check_dimension,
    class_means,
    within,
)
from tangentlab.fitting.grids import LARGEST_DEFAULT_PCA
from tangentlab.numerics import Linear, fix_signs, serial_scipy

ROUNDING = 1e-10  # of the samples' spread


def grid(shape: Shape, given: Grid) -> Grid:
    """PCA keeps well under the n − c directions at which the within-class scatter is singular."""
    rank = max(shape.rank, 1)
    freedom = shape.n_samples - shape.n_classes
    room = min(freedom, 2 * LARGEST_DEFAULT_PCA)
    least = max(given.get("n_components", [min(shape.n_classes - 1, freedom // 2 or rank)]))
    default_sizes = within((room * share for share in (1 / 2, 1 / 4, 1 / 8, 3 / 4)), least, rank)
    sizes = [
        size
        for pca in given.get("pca", ["auto"])
        for size in (default_sizes if pca == "auto" else [pca])
    ]
    kept = sizes[0] if isinstance(sizes[0], int) else rank
    top = max(1, min(shape.n_classes - 1, kept, rank))
    return {
        "pca": list(dict.fromkeys(sizes)),
        "n_components": within([top, top * 3 / 4, top / 2, top / 4], 1, top),
        "metric": METRICS,
    }


def check(shape: Shape, pca: float | None, n_components: int, **_: Any) -> None:
    check_classes(shape)
    check_dimension(shape, n_components, pca)
    check_at_most("n_components", n_components, shape.n_classes - 1, f"{shape.n_classes} classes")


def fit(training: Training, n_components: int) -> Linear:
    """On samples in PCA coordinates. A fold with fewer discriminants keeps them all."""
    return training.shared(_discriminants).head(n_components)


def _discriminants(training: Training) -> Linear:
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

    samples, labels = training.samples, training.classes
    origin = np.zeros(samples.shape[1])
    means, rounding = class_means(samples, labels), ROUNDING * np.abs(samples).max()
    if np.abs(samples - means[labels]).max() <= rounding:
        # As with one sample in each class: every direction separates, so the principal ones stay.
        return Linear(origin, np.eye(len(origin)))
    if np.ptp(means, axis=0).max() > rounding:
        with serial_scipy():
            directions = LinearDiscriminantAnalysis().fit(samples, labels).scalings_.T
        if len(directions):
            return Linear(origin, fix_signs(directions))
    raise InputError("no direction tells the class means apart. Check the labels, or raise pca.")
