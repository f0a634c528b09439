"""Features of colour images. Each comes as three planes from 0 to 255: red, green and blue.

Each function maps (3 n, height, width) to (n, n_features).
"""

import numpy as np

from tangentlab.data.kinds.images import LUMA, Images
from tangentlab.numerics import Array, unit_rows
from tangentlab.prepare.images.descriptors import texture
from tangentlab.prepare.images.patterns import lbp
from tangentlab.prepare.images.resize import resized

HUES, SATURATIONS, VALUES = 12, 4, 4
SPREAD = 0.2  # of a side: what a photograph is of lies near its centre
TEXTURE_PIXELS = 40 * 40
# Colours differ most from one image to the next, and patterns least. These even them out.
LBP_WEIGHT, TEXTURE_WEIGHT = 3, 2


def colour(planes: Array) -> Array:
    """A histogram of hue, saturation and value. A pixel is shared between its two nearest hues."""
    height, width = planes.shape[1:]
    hue, saturation, value = _hsv(planes.clip(0, 255).reshape(-1, 3, height * width) / 255)
    offsets = np.add.outer(np.linspace(-0.5, 0.5, height) ** 2, np.linspace(-0.5, 0.5, width) ** 2)
    weights = np.exp(-0.5 * offsets.ravel() / SPREAD**2)
    shade = VALUES * _bin(saturation, SATURATIONS) + _bin(value, VALUES)
    onward, below = np.modf(HUES * hue)
    counts = np.zeros((len(hue), HUES * SATURATIONS * VALUES))
    for place, share in (below, 1 - onward), (below + 1, onward):
        bins = place.astype(int) % HUES * SATURATIONS * VALUES + shade
        for row in range(len(counts)):
            counts[row] += np.bincount(bins[row], weights * share[row], counts.shape[1])
    return unit_rows(np.sqrt(counts))


def mixed(planes: Array) -> Array:
    """Colour, surface and shape side by side."""
    height, width = planes.shape[1:]
    grey = np.einsum("nchw,c->nhw", planes.reshape(-1, 3, height, width), LUMA)
    shape = unit_rows(texture(resized(grey, Images(height, width).at_most(TEXTURE_PIXELS))))
    return np.hstack([colour(planes), LBP_WEIGHT * lbp(grey), TEXTURE_WEIGHT * shape])


def _hsv(pixels: Array) -> tuple[Array, Array, Array]:
    """(n, 3, n_pixels) to three of (n, n_pixels), all from 0 to 1."""
    red, green, blue = pixels.swapaxes(0, 1)
    value, chroma = pixels.max(axis=1), np.ptp(pixels, axis=1)
    sixths = np.select(
        [value == red, value == green],
        [green - blue, 2 * chroma + blue - red],
        4 * chroma + red - green,
    )
    hue = sixths / np.where(chroma > 0, 6 * chroma, 1) % 1
    return hue, chroma / np.where(value > 0, value, 1), value


def _bin(shares: Array, count: int) -> Array:
    return np.minimum((shares * count).astype(int), count - 1)
