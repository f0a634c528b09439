"""Extra training images. Each function maps (n, height, width) to a list of the same."""

import numpy as np

from tangentlab.numerics import Array
from tangentlab.prepare.images.filters import side


def mirrored(images: Array) -> list[Array]:
    return [images[:, :, ::-1]]


def shifted(images: Array) -> list[Array]:
    """A step is a 32nd of the image, and at least a pixel. The edge repeats into the gap."""
    step, (height, width) = max(1, round(side(images) / 32)), images.shape[1:]

    def moved(down: int, right: int) -> Array:
        rows = np.clip(np.arange(height) - down * step, 0, height - 1)
        return images[:, rows[:, None], np.clip(np.arange(width) - right * step, 0, width - 1)]

    return [moved(0, 1), moved(0, -1), moved(1, 0), moved(-1, 0)]


def both(images: Array) -> list[Array]:
    shifts = shifted(images)
    return shifts + [copy for each in (images, *shifts) for copy in mirrored(each)]
