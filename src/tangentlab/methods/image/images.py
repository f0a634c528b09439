"""What the methods that see a sample as a matrix of pixels share."""

from functools import cached_property

import numpy as np

from tangentlab.errors import InputError
from tangentlab.fitting import Recogniser, Shape, Training, by_class, check_at_most
from tangentlab.numerics import Array, Classifier, Embedding, Ints, fix_signs, gram, stack_blocks
from tangentlab.numerics.distances import GEMM_ROWS, Points


def divided(shape: Shape, setting: str, count: int) -> tuple[int, int]:
    """The images' size, of which each side has to hold `count` pixels."""
    size = size_of(shape)
    check_at_most(setting, count, min(size), "images of {}x{}".format(*size))
    return size


def size_of(shape: Shape) -> tuple[int, int]:
    """The height and width of the images. A table is refused."""
    if shape.image is None:
        raise InputError(
            "this method works on images, and the data is a table. "
            "Give it images, or choose a method for tables, such as pca."
        )
    height, width = shape.image
    if height * width != shape.n_features:
        raise InputError(
            f"images of {height}x{width} have {height * width} pixels, and the data has "
            f"n_features={shape.n_features}. Give the size of one grey image."
        )
    if shape.n_samples < 2:
        raise InputError(f"n_samples={shape.n_samples} is too few. Give at least two images.")
    return height, width


def centred_images(training: Training) -> tuple[Array, Array]:
    """The images less their mean, (n_samples, height, width), and that mean."""
    images = training.samples.reshape(-1, *size_of(training.shape))
    mean = images.mean(axis=0)
    return images - mean, mean


def row_axes(images: Array) -> Array:
    """The eigenvectors of Σ AᵀA over the images A, as rows, strongest first."""
    return fix_signs(np.linalg.eigh(gram(images.reshape(-1, images.shape[2])))[1].T[::-1])


def middle(images: Array, height: int, width: int) -> Array:
    """Crop (n_images, rows, columns) evenly from opposite edges."""
    top, left = (images.shape[1] - height) // 2, (images.shape[2] - width) // 2
    return images[:, top : top + height, left : left + width]


class Sided(Embedding):
    """Y = left (A − mean) rightᵀ for an image A, given column after column."""

    mean: Array
    right: Array
    left: Array | None = None

    def transform(self, samples: Array) -> Array:
        def block(rows: slice) -> Array:
            columns = self.right @ (samples[rows].reshape(-1, *self.mean.shape) - self.mean).mT
            if self.left is not None:
                columns = columns @ self.left.T
            return columns.reshape(len(columns), columns.shape[1] * columns.shape[2])

        return stack_blocks(block, len(samples), samples.shape[1])


class NearestByColumns(Classifier):
    """The nearest member, by the sum of Euclidean distances between matching columns."""

    gallery: Array
    labels: Ints
    n_columns: int

    @cached_property
    def _index(self) -> tuple[list[Points], Ints]:
        order, starts = by_class(self.labels)
        return [Points(column) for column in np.hsplit(self.gallery[order], self.n_columns)], starts

    def distances(self, samples: Array) -> Array:
        columns, starts = self._index

        def block(rows: slice) -> Array:
            pairs = zip(columns, np.hsplit(samples[rows], self.n_columns), strict=True)
            total = sum(np.sqrt(known.squared_distances(column)) for known, column in pairs)
            return np.minimum.reduceat(total, starts, axis=1)

        return stack_blocks(block, len(samples), len(self.gallery), GEMM_ROWS)


def matched_by_columns(
    embedding: Embedding, gallery: Array, training: Training, n_columns: int
) -> Recogniser:
    if training.labels is None:
        return Recogniser((embedding,))
    return Recogniser((embedding,), NearestByColumns(*training.gallery(gallery), n_columns))
