"""Local binary patterns: what a surface looks like, wherever in the image and however turned."""

import numpy as np

from tangentlab.numerics import Array, Ints, unit_rows
from tangentlab.prepare.images.filters import blurred

RADII = (1, 2, 4, 8)
BLUR = 0.4  # of a radius, so that a wide ring does not skip the pixels between its points
RING = [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)]
CODES = len(RING) + 2
ROUNDING = 1e-9  # of an image's values: a flat area stays flat after blurring


def lbp(images: Array) -> Array:
    """At each radius, how often each pattern of signs meets each pattern of magnitudes.

    Maps (n, height, width) to (n, 400), each row of unit length.
    """
    return unit_rows(np.sqrt(np.hstack([_shares(images, radius) for radius in RADII])))


def _shares(images: Array, radius: int) -> Array:
    differences = _around(blurred(images, BLUR * radius) if radius > 1 else images, radius)
    noise = ROUNDING * np.abs(images).max(axis=(1, 2), keepdims=True)
    sizes = np.abs(differences)
    large = sizes > sizes.mean(axis=(0, 2, 3))[:, None, None] + noise
    codes = CODES * _code(differences >= -noise) + _code(large)
    return np.array([np.bincount(each.ravel(), minlength=CODES**2) / each.size for each in codes])


def _around(images: Array, radius: int) -> Array:
    """Each pixel's eight neighbours at this distance, less itself: (8, n, height, width)."""
    height, width = images.shape[1:]
    padded = np.pad(images, ((0, 0), (radius, radius), (radius, radius)), mode="reflect")
    steps = (np.array(step) * radius / np.hypot(*step) for step in RING)
    corners = (radius + step.round().astype(int) for step in steps)
    return np.stack([padded[:, y : y + height, x : x + width] - images for y, x in corners])


def _code(bits: np.ndarray) -> Ints:
    """The number of ones where they form one arc of the ring. All other patterns share a code."""
    changes = (bits != np.roll(bits, 1, axis=0)).sum(axis=0, dtype=np.uint8)
    return np.where(changes <= 2, bits.sum(axis=0, dtype=np.uint8), CODES - 1)
