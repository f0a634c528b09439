"""Features of images that change little when their content moves or bends a little.

Each function maps (n, height, width) to (n, n_features). None has anything to learn.
"""

import numpy as np

from tangentlab.numerics import Array, as_rows, unit_rows
from tangentlab.prepare.images.filters import across, gaussian_filter, pooled, side

ORIENTATIONS = 8
GRADIENT_CELLS, GABOR_CELLS = 11, 6


def gradients(images: Array) -> Array:
    """How much gradient each cell has in each of eight directions, as in SIFT and HOG."""
    padded = np.pad(images, ((0, 0), (1, 1), (1, 1)), mode="reflect", reflect_type="odd")
    down = padded[:, 2:, 1:-1] - padded[:, :-2, 1:-1]
    right = padded[:, 1:-1, 2:] - padded[:, 1:-1, :-2]
    lengths = np.sqrt(down**2 + right**2).ravel()
    angles = np.arctan2(down, right).ravel() * (ORIENTATIONS / (2 * np.pi)) + ORIENTATIONS // 2
    below = np.floor(angles)
    maps, pixels = np.zeros((ORIENTATIONS, images.size), lengths.dtype), np.arange(images.size)
    for centre, share in (below, 1 - (angles - below)), (below + 1, angles - below):
        maps[centre.astype(np.intp) % ORIENTATIONS, pixels] = lengths * share
    return _roots(list(pooled(maps.reshape(-1, *images.shape), GRADIENT_CELLS)))


def gabor(images: Array) -> Array:
    """How strongly each cell answers to Gabor waves of two lengths and eight orientations."""
    centred = images - images.mean(axis=(1, 2), keepdims=True)
    shortest = max(3.0, side(images) / 8)
    return _roots(_waves(centred, shortest) + _waves(centred, 2 * shortest))


def _waves(images: Array, wavelength: float) -> list[Array]:
    """A wave and its mirror image have the same four real products, under other signs."""
    (height, width), maps = images.shape[1:], {}
    for step in range(ORIENTATIONS // 2 + 1):
        angle = step * np.pi / ORIENTATIONS
        rows = gaussian_filter(height, wavelength / 2, np.sin(angle) / wavelength)
        columns = gaussian_filter(width, wavelength / 2, np.cos(angle) / wavelength)
        lines = (across(images, part.astype(images.dtype)) for part in (columns.real, columns.imag))
        down = [part.astype(images.dtype) for part in (rows.real, rows.imag)]
        (cos_cos, sin_cos), (cos_sin, sin_sin) = ([part @ each for part in down] for each in lines)
        maps[step] = _strength(cos_cos - sin_sin, sin_cos + cos_sin)
        if 0 < step < ORIENTATIONS // 2:
            maps[ORIENTATIONS - step] = _strength(cos_cos + sin_sin, sin_cos - cos_sin)
    return [maps[place] for place in range(ORIENTATIONS)]


def _strength(real: Array, imaginary: Array) -> Array:
    return pooled(np.sqrt(real**2 + imaginary**2), GABOR_CELLS)


def texture(images: Array) -> Array:
    return np.hstack([gradients(images), gabor(images)])


def _roots(maps: list[Array]) -> Array:
    """The square root keeps a few strong edges from outweighing all the rest."""
    return unit_rows(np.sqrt(as_rows(np.stack(maps, axis=1))))
