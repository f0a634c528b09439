"""Separable filters as matrices: `rows @ images @ columns.T` filters a whole stack at once."""

import math
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tangentlab.numerics import Array


def side(images: Array) -> float:
    """The side of a square with as many pixels as one image."""
    return math.sqrt(images.shape[-2] * images.shape[-1])


@lru_cache(32)
def gaussian_filter(length: int, sigma: float, frequency: float = 0.0) -> NDArray[Any]:
    """A Gaussian, times a complex wave if `frequency` is given, mirrored at both edges."""
    radius = math.ceil(4 * sigma)
    offsets = np.arange(-radius, radius + 1)
    taps = np.exp(-0.5 * (offsets / sigma) ** 2)
    taps = taps / taps.sum() * (np.exp(2j * np.pi * frequency * offsets) if frequency else 1)
    sources = np.pad(np.arange(length), radius, mode="symmetric")
    matrix, targets = np.zeros((length, length), taps.dtype), np.arange(length)[:, None]
    np.add.at(matrix, (targets, sources[targets + radius + offsets]), taps)
    return matrix


def blurred(images: Array, sigma: float) -> Array:
    height, width = images.shape[-2:]
    return gaussian_filter(height, sigma) @ images @ gaussian_filter(width, sigma).T


def pooled(images: Array, cells: int) -> Array:
    """Gaussian averages over a grid of about cells × cells, but no cell under two pixels."""
    step = max(2.0, side(images) / cells)

    def weights(length: int) -> Array:
        count = max(1, round(length / step))
        centres = (np.arange(count) + 0.5) * length / count - 0.5
        bumps = np.exp(-0.5 * ((np.arange(length) - centres[:, None]) / (0.4 * step)) ** 2)
        return (bumps / bumps.sum(axis=1, keepdims=True)).astype(np.result_type(images, "f4"))

    return weights(images.shape[-2]) @ across(images, weights(images.shape[-1]))


def across(images: Array, matrix: Array) -> Array:
    """Each line of each image filtered, all in one product."""
    return (images.reshape(-1, images.shape[-1]) @ matrix.T).reshape(*images.shape[:-1], -1)
