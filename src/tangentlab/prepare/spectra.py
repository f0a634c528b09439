"""Taking out of spectra what the instrument and the specimen's surface put in."""

import math

import numpy as np

from tangentlab.numerics import Array

POINTS, DEGREE = 11, 2


def snv(spectra: Array) -> Array:
    """The standard normal variate: each spectrum less its mean, over its deviation."""
    centred = spectra - spectra.mean(axis=1, keepdims=True, dtype=float)
    deviation = centred.std(axis=1, keepdims=True)
    return centred / np.where(deviation > 0, deviation, 1)


def derivative(spectra: Array, order: int) -> Array:
    """Savitzky and Golay's: that of a parabola through the nearest points, per point.

    scipy.signal gives the same, but takes longer to import than `predict` takes to run.
    """
    if not order:
        return spectra
    count = spectra.shape[1]
    width = min(POINTS, count)
    places = np.arange(count)
    firsts = np.clip(places - width // 2, 0, count - width)
    around = np.arange(width) - np.arange(width)[:, None]
    fits = np.linalg.pinv(around[..., None] ** np.arange(DEGREE + 1.0))
    weights = math.factorial(order) * fits[places - firsts, order]
    return sum((spectra[:, firsts + n] * weights[:, n] for n in range(width)), np.zeros(count))
