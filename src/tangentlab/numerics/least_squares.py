"""Very many small least-squares problems at once."""

from collections.abc import Callable
from functools import partial

import numpy as np

from tangentlab.numerics.arrays import Array, Ints, squared_lengths
from tangentlab.numerics.parallel import stack_blocks

DEPENDENT = 1e-14  # a column of which less than this share of the square is new adds nothing
UNSURE = 1e-6  # and up to this share, the normal equations have too few digits left


def squared_residuals(
    grams: Array, counts: list[int], columns_of: Callable[[Ints], Array], length: int, ridge: float
) -> Array:
    """What the first so many of each problem's columns leave unexplained of its target, squared,
    plus `ridge` times the squared length of each weighted column: (len(counts), n_problems).

    grams: (c + 1, c + 1, n_problems), the Gram matrices of c columns and, last, the target. Their
    upper triangles become Cholesky factors. Problems too ill-conditioned for that are solved from
    the vectors themselves, which `columns_of(problems)` gives as (len(problems), c + 1, length).
    """
    squares = np.einsum("jjp->jp", grams).copy()
    unsure = np.empty((len(grams) - 1, grams.shape[2]), dtype=bool)
    for j, row in enumerate(grams[:-1]):
        row[j:] -= np.einsum("ip,ikp->kp", grams[:j, j], grams[:j, j:])
        pivot = row[j] + ridge * squares[j]
        new = pivot > DEPENDENT * squares[j]
        unsure[j] = new & (pivot < UNSURE * squares[j])
        row[j + 1 :] *= np.where(new, pivot, np.inf) ** -0.5
    last = np.subtract(counts, 1)
    residuals = squares[-1] - np.cumsum(grams[:-1, -1] ** 2, axis=0)[last]
    unsure = np.logical_or.accumulate(unsure)[last] | (residuals < UNSURE * squares[-1])

    def solved(problems: Ints, count: int, part: slice) -> Array:
        vectors = columns_of(problems[part])
        columns, targets = vectors[:, :count], vectors[:, -1]
        found = weights(columns, targets, ridge)
        penalty = ridge * (found**2 * squared_lengths(columns)).sum(axis=1)
        return squared_lengths(targets - (found[:, None] @ columns)[:, 0]) + penalty

    for row, count, again in zip(residuals, counts, map(np.flatnonzero, unsure), strict=True):
        if len(again):
            row[again] = stack_blocks(
                partial(solved, again, count), len(again), len(grams) * length
            )
    return residuals


def weights(columns: Array, targets: Array, ridge: float) -> Array:
    """Least-squares weights, (n, c), of `columns`, (n, c, length), for `targets`, (n, length)."""
    vectors = np.hstack([columns, targets[:, None]])
    return weights_from(vectors @ vectors.mT, vectors.__getitem__, vectors.shape[2], ridge)


def weights_from(
    grams: Array, columns_of: Callable[[Ints], Array], length: int, ridge: float
) -> Array:
    """The same from Gram matrices as above, but problem by problem: (n, c + 1, c + 1)."""
    scales = np.sqrt(np.einsum("nii->ni", grams))[:, :-1]
    scales[scales == 0] = 1

    def block(rows: slice) -> Array:
        scale = scales[rows, :, None]
        values, vectors = np.linalg.eigh(grams[rows, :-1, :-1] / scale / scale.mT)
        values += ridge
        sure = values[:, 0] > UNSURE * values[:, -1]
        vectors /= scale
        along = (
            vectors.mT @ grams[rows, :-1, -1:] / np.where(sure[:, None], values, np.nan)[..., None]
        )
        return (vectors @ along)[:, :, 0]

    def from_vectors(part: slice) -> Array:
        vectors, scale = columns_of(unsure[part]), scales[unsure[part]]
        inverse = np.linalg.pinv(vectors[:, :-1] / scale[:, :, None], rcond=np.sqrt(DEPENDENT))
        return (vectors[:, -1:] @ inverse)[:, 0] / scale

    found = stack_blocks(block, len(grams), grams[0].size)
    if len(unsure := np.flatnonzero(np.isnan(found[:, 0]))):
        found[unsure] = stack_blocks(from_vectors, len(unsure), grams.shape[1] * length)
    return found
