"""Bringing rows of features to one scale."""

import numpy as np

from tangentlab.numerics import Array, Embedding, as_rows, unit_rows


def unit_length(samples: Array) -> Array:
    return unit_rows(as_rows(samples))


class Standardise(Embedding):
    """y = (x − mean) / scale, feature by feature."""

    mean: Array
    scale: Array

    def transform(self, samples: Array) -> Array:
        return (samples - self.mean) / self.scale


def standardised(rows: Array) -> Standardise:
    mean, deviation = rows.mean(axis=0), rows.std(axis=0)
    constant = deviation <= len(rows) * np.finfo(float).eps * np.abs(mean)
    return Standardise(mean, np.where(constant, 1.0, deviation))
