"""What the discriminant methods ask of the classes."""

import numpy as np
from numpy.typing import ArrayLike

from tangentlab.errors import InputError
from tangentlab.fitting.matching import by_class
from tangentlab.fitting.training import Shape
from tangentlab.numerics import Array, Ints

VERY_UNEQUAL = 0.25


def class_means(samples: Array, labels: Ints) -> Array:
    """Returns (n_classes, n_features)."""
    order, starts = by_class(labels)
    return np.add.reduceat(samples[order], starts) / np.bincount(labels)[:, None]


def very_unequal(class_sizes: ArrayLike) -> bool:
    """Whether these sizes can set plain and balanced accuracy 25 points apart."""
    shares = np.divide(class_sizes, np.sum(class_sizes))
    return bool(np.abs(shares - 1 / len(shares)).sum().round(9) / 2 >= VERY_UNEQUAL)


def check_classes(shape: Shape) -> None:
    if shape.n_classes < 2:
        found = "only one class" if shape.n_classes else "no labels"
        raise InputError(
            f"this method tells classes apart, and the data has {found}. "
            "Give labels of at least two classes."
        )
