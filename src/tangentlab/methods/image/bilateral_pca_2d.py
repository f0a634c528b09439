"""Bilateral two-dimensional PCA: a projection on each side of an image (Kong et al. 2005)."""

from typing import Any

import numpy as np

from tangentlab.fitting import Grid, Nearest, Recogniser, Shape, Training, check_at_most, within
from tangentlab.methods.image import images
from tangentlab.methods.image.images import Sided, row_axes
from tangentlab.numerics import Array

SETTLED = 1e-8  # the share by which a round must raise the scatter kept for another to follow
MAX_ROUNDS = 30


def grid(shape: Shape, given: Grid) -> Grid:
    side = max(shape.image or (1, 1))
    return {"n_components": within([10, 2, 3, 5, 7, 15, 20], 1, side)}


def check(shape: Shape, n_components: int, **_: Any) -> None:
    size = images.size_of(shape)
    check_at_most("n_components", n_components, max(size), "images of {}x{}".format(*size))


def fit(training: Training, n_components: int) -> Recogniser:
    """Each side keeps `n_components` directions, or all that it has."""
    centred, mean, start = training.shared(_start)
    projection = Sided(mean, *alternate(centred, start[:n_components], n_components))
    if training.labels is None:
        return Recogniser((projection,))
    gallery = projection.transform(training.samples)
    return Recogniser((projection,), Nearest(*training.gallery(gallery), "euclidean"))


def _start(training: Training) -> tuple[Array, Array, Array]:
    centred, mean = images.centred_images(training)
    return centred, mean, row_axes(centred)


def alternate(centred: Array, right: Array, n_components: int) -> tuple[Array, Array]:
    """Make each side the best for the other in turn. Returns the right and left axes, as rows."""
    kept = 0.0
    for _ in range(MAX_ROUNDS):
        left = row_axes(right @ centred.mT)[:n_components]
        shortened = left @ centred
        right = row_axes(shortened)[:n_components]
        before, kept = kept, float(np.square(shortened @ right.T).sum())
        if kept - before <= SETTLED * kept:
            break
    return right, left
