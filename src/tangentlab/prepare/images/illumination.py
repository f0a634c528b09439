"""Taking the lighting out of images. Each function maps (n, height, width) to the same."""

import numpy as np

from tangentlab.numerics import Array
from tangentlab.prepare.images.filters import blurred, side

GAMMA, ALPHA, TAU = 0.2, 0.1, 10.0
INNER_SIGMA, OUTER_SIGMA = 1.0, 2.0
FULL_SIDE = 128  # smaller images have been smoothed by their reduction, and need less of it


def tan_triggs(images: Array) -> Array:
    """Gamma correction, difference of Gaussians, contrast equalisation (Tan and Triggs 2010)."""
    images = (images - np.minimum(images.min(axis=(1, 2), keepdims=True), 0)) ** GAMMA
    images = images - images[:, :1, :1]  # so that a blank image becomes exactly zero
    inner = INNER_SIGMA * min(1.0, side(images) / FULL_SIDE)
    images = blurred(images, inner) - blurred(images, OUTER_SIGMA)
    for cap in np.inf, TAU:
        level = (np.minimum(np.abs(images), cap) ** ALPHA).mean(axis=(1, 2), keepdims=True)
        images = images / np.where(level > 0, level, 1) ** (1 / ALPHA)
    return TAU * np.tanh(images / TAU)


def equalize(images: Array) -> Array:
    """Histogram equalisation: each pixel becomes the share of pixels that are no brighter."""
    rows = images.reshape(len(images), -1)
    order = np.argsort(rows, axis=1)
    last_of_level = np.diff(np.take_along_axis(rows, order, axis=1), append=np.inf) > 0
    shares = np.where(last_of_level, np.arange(1, rows.shape[1] + 1) / rows.shape[1], 1)
    equalized = np.empty_like(rows)
    np.put_along_axis(equalized, order, np.minimum.accumulate(shares[:, ::-1], 1)[:, ::-1], axis=1)
    return equalized.reshape(images.shape)
