"""Collaborative representation with regularised least squares (Zhang, Yang and Feng 2011)."""

from functools import cached_property
from typing import Any

import numpy as np

from tangentlab.fitting import Grid, Shape, Training
from tangentlab.numerics import (
    Array,
    Classifier,
    Ints,
    gram,
    members_of,
    serial_blas,
    squared_lengths,
    stack_blocks,
    unit_rows,
)


def grid(shape: Shape, given: Grid) -> Grid:
    return {"ridge": [0.01, 0.001, 0.1, 1.0]}


def memory(shape: Shape, **_: Any) -> float:
    return 8.0 * (3 * shape.n_samples * shape.n_features + 3 * shape.rank**2)


class Collaboration(Classifier):
    """All samples code a query together. A class is as far as its own share leaves unexplained,
    divided by the length of its coefficients. Samples and queries count at unit length.
    """

    samples: Array
    labels: Ints
    ridge: float

    @cached_property
    @serial_blas
    def _dictionary(self) -> tuple[Array, Array]:
        """X, and the coder (XXᵀ + ridge · I)⁻¹ X, by way of the smaller Gram matrix."""
        atoms = unit_rows(self.samples)
        tall = atoms if len(atoms) >= atoms.shape[1] else atoms.T
        coder: Array = np.linalg.inv(gram(tall) + self.ridge * np.eye(tall.shape[1])) @ tall.T
        return atoms, coder.T if tall is atoms else coder

    def distances(self, samples: Array) -> Array:
        (atoms, coder), classes = self._dictionary, members_of(self.labels)

        def block(rows: slice) -> Array:
            queries = unit_rows(samples[rows])
            codes = queries @ coder.T
            left = [squared_lengths(queries - codes[:, own] @ atoms[own]) for own in classes]
            used = [squared_lengths(codes[:, own]) for own in classes]
            return np.sqrt(np.divide(left, np.maximum(used, 1e-200))).T

        return stack_blocks(block, len(samples), sum(atoms.shape), min_rows=64)


def fit(training: Training, ridge: float) -> Collaboration:
    return Collaboration(training.samples, training.classes, ridge)
