"""Discriminative common vectors (Cevikalp, Neamtu, Wilkes and Barkana 2005)."""

from typing import Any

import numpy as np

from tangentlab.fitting import METRICS, Grid, Shape, Training, check_classes, class_means
from tangentlab.numerics import Linear, fix_signs, gram


def grid(shape: Shape, given: Grid) -> Grid:
    return {"metric": METRICS}


def check(shape: Shape, **_: Any) -> None:
    check_classes(shape)


def memory(shape: Shape, **_: Any) -> float:
    return 8.0 * shape.rank * (4 * shape.rank + 3 * shape.n_features + 3 * shape.n_samples)


def fit(training: Training) -> Linear:
    """The principal axes of the common vectors, which lie where no class varies.

    Within the span of independent samples, that null space has c − 1 dimensions. Taking the
    c − 1 directions of least within-class scatter finds it, and also serves where there is none.
    """
    labels = training.classes
    axes, reduced = training.reduced(None)
    means = class_means(reduced.samples, labels)
    _, directions = np.linalg.eigh(gram(reduced.samples - means[labels]))
    quiet = directions[:, : max(len(means) - 1, 1)]
    common = means @ quiet
    scatters, rotation = np.linalg.eigh(gram(common, common.mean(axis=0)))
    components = (quiet @ rotation).T[::-1] @ axes.components
    return Linear(axes.mean, fix_signs(components), scatters[::-1])
