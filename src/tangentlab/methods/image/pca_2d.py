"""Two-dimensional PCA: one projection for every row of an image (Yang et al. 2004)."""

from typing import Any

from tangentlab.fitting import Grid, Recogniser, Shape, Training, check_at_most, within
from tangentlab.methods.image import images
from tangentlab.methods.image.images import Sided


def grid(shape: Shape, given: Grid) -> Grid:
    _, width = shape.image or (1, 1)
    return {"n_components": within([5, 1, 2, 3, 4, 7, 10, 15, 20], 1, width)}


def check(shape: Shape, n_components: int, **_: Any) -> None:
    width = images.size_of(shape)[1]
    check_at_most("n_components", n_components, width, f"images {width} pixels wide")


def fit(training: Training, n_components: int) -> Recogniser:
    every = training.shared(_projection)
    projection = Sided(every.mean, every.right[:n_components])
    gallery = projection.transform(training.samples)
    return images.matched_by_columns(projection, gallery, training, n_components)


def _projection(training: Training) -> Sided:
    centred, mean = images.centred_images(training)
    return Sided(mean, images.row_axes(centred))
