"""Array types, and the operations on them that both data and methods need."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]
Ints = NDArray[np.intp]


def as_rows(samples: ArrayLike) -> Array:
    """Each sample's values in one row, an image line after line."""
    values = np.ascontiguousarray(samples, dtype=float)
    return values.reshape(len(values), -1)


def squared_lengths(rows: Array) -> Array:
    return np.einsum("...i,...i->...", rows, rows)


def unit_rows(rows: Array) -> Array:
    """Scale each row to length one. A row of zeros stays as it is."""
    lengths = np.sqrt(squared_lengths(rows))
    return rows / np.where(lengths > 0, lengths, 1.0)[..., None]


def members_of(labels: Ints) -> list[Ints]:
    """The positions of each label's samples, for the labels 0, 1, 2, …"""
    return np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels))[:-1])
