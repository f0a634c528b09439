"""Very many small least-squares problems at once."""

from collections.abc import Callable

import numpy as np

from tangentlab.numerics.arrays import Array, Ints, squared_lengths
from tangentlab.numerics.parallel import stack_blocks

DEPENDENT = 1e-14  # a column of which less than this share of the square is new adds nothing
UNSURE = 1e-6  # and up to this share, the normal equations have too few digits left


def squared_residuals(
    grams: Array, columns_of: Callable[[Ints], Array], length: int, ridge: float
) -> Array:
    """What each problem's columns leave unexplained of its target, squared, plus `ridge` times
    the squared length of each weighted column.

    grams: (c + 1, c + 1, n_problems), the Gram matrices of c columns and, last, the target.
    They are eliminated in place. Problems too ill-conditioned for that are solved from the
    vectors themselves, which `columns_of(problems)` gives as (len(problems), c + 1, length).
    """
    size = len(grams)
    squares = np.array([grams[j, j] for j in range(size)])
    unsure = np.zeros(grams.shape[2], dtype=bool)
    for j in range(size - 1):
        pivot = grams[j, j] + ridge * squares[j]
        new = pivot > DEPENDENT * squares[j]
        unsure |= new & (pivot < UNSURE * squares[j])
        factors = grams[j, j + 1 :] * np.divide(1, pivot, out=np.zeros_like(pivot), where=new)
        for i in range(j + 1, size):
            grams[i, i:] -= factors[i - j - 1] * grams[j, i:]
    residuals = grams[-1, -1]
    again = np.flatnonzero(unsure | (residuals < UNSURE * squares[-1]))

    def solved(part: slice) -> Array:
        vectors = columns_of(again[part])
        columns, targets = vectors[:, :-1], vectors[:, -1]
        found = weights(columns, targets, ridge)
        penalty = ridge * (found**2 * squared_lengths(columns)).sum(axis=1)
        return squared_lengths(targets - (found[:, None] @ columns)[:, 0]) + penalty

    if len(again):
        residuals[again] = stack_blocks(solved, len(again), size * length)
    return residuals


def weights(columns: Array, targets: Array, ridge: float) -> Array:
    """Least-squares weights, (n, c), of `columns`, (n, c, length), for `targets`, (n, length)."""
    grams = columns @ columns.mT
    scales = np.sqrt(np.einsum("nii->ni", grams))
    scales[scales == 0] = 1
    values, vectors = np.linalg.eigh(grams / scales[:, :, None] / scales[:, None, :])
    values += ridge
    sure = values[:, 0] > UNSURE * values[:, -1]
    vectors /= scales[:, :, None]
    along = (vectors.mT @ (columns @ targets[:, :, None]))[:, :, 0]
    found = (vectors @ (along / np.where(sure[:, None], values, 1))[:, :, None])[:, :, 0]
    if not sure.all():
        scaled = columns[~sure] / scales[~sure, :, None]
        inverse = np.linalg.pinv(scaled, rcond=np.sqrt(DEPENDENT))
        found[~sure] = (targets[~sure, None] @ inverse)[:, 0] / scales[~sure]
    return found
