"""Features of images that change little when their content moves or bends a little.

Each function maps (n, height, width) to (n, n_features). None has anything to learn.
"""

import numpy as np

from tangentlab.numerics import Array, as_rows, unit_rows
from tangentlab.prepare.images.filters import gaussian_filter, pooled, side

ORIENTATIONS = 8
GRADIENT_CELLS, GABOR_CELLS = 11, 6


def gradients(images: Array) -> Array:
    """How much gradient each cell has in each of eight directions, as in SIFT and HOG."""
    padded = np.pad(images, ((0, 0), (1, 1), (1, 1)), mode="reflect", reflect_type="odd")
    down = padded[:, 2:, 1:-1] - padded[:, :-2, 1:-1]
    right = padded[:, 1:-1, 2:] - padded[:, 1:-1, :-2]
    lengths, angles = np.hypot(down, right), np.arctan2(down, right) * ORIENTATIONS / (2 * np.pi)
    maps = []
    for centre in range(-ORIENTATIONS // 2, ORIENTATIONS // 2):
        apart = np.abs(angles - centre)
        share = np.maximum(0, 1 - np.minimum(apart, ORIENTATIONS - apart))
        maps.append(pooled(lengths * share, GRADIENT_CELLS))
    return _roots(maps)


def gabor(images: Array) -> Array:
    """How strongly each cell answers to Gabor waves of two lengths and eight orientations."""
    height, width = images.shape[1:]
    centred, maps = images - images.mean(axis=(1, 2), keepdims=True), []
    shortest = max(3.0, side(images) / 8)
    for wavelength in shortest, 2 * shortest:
        for angle in np.arange(ORIENTATIONS) * np.pi / ORIENTATIONS:
            rows = gaussian_filter(height, wavelength / 2, np.sin(angle) / wavelength)
            columns = gaussian_filter(width, wavelength / 2, np.cos(angle) / wavelength)
            maps.append(pooled(np.abs(rows @ centred @ columns.T), GABOR_CELLS))
    return _roots(maps)


def texture(images: Array) -> Array:
    return np.hstack([gradients(images), gabor(images)])


def _roots(maps: list[Array]) -> Array:
    """The square root keeps a few strong edges from outweighing all the rest."""
    return unit_rows(np.sqrt(as_rows(np.stack(maps, axis=1))))
