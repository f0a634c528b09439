"""What the discriminant methods ask of the classes."""

import numpy as np

from tangentlab.errors import InputError
from tangentlab.fitting.matching import by_class
from tangentlab.fitting.training import Shape
from tangentlab.numerics import Array, Ints


def class_means(samples: Array, labels: Ints) -> Array:
    """Returns (n_classes, n_features)."""
    order, starts = by_class(labels)
    return np.add.reduceat(samples[order], starts) / np.bincount(labels)[:, None]


def check_classes(shape: Shape) -> None:
    if shape.n_classes < 2:
        found = "only one class" if shape.n_classes else "no labels"
        raise InputError(
            f"this method tells classes apart, and the data has {found}. "
            "Give labels of at least two classes."
        )
