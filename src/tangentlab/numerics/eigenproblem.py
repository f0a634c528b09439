"""The generalised eigenproblem that LLTSA, LPP and NPE end in."""

import numpy as np

from tangentlab.numerics.arrays import Array, unit_rows
from tangentlab.numerics.learned import Linear
from tangentlab.numerics.principal import fix_signs
from tangentlab.numerics.symmetric import lowest


def whitener(constraint: Array) -> Array:
    """W with W · constraint · Wᵀ = I."""
    scale = np.sqrt(np.diag(constraint))
    correlations, identity = constraint / np.outer(scale, scale), np.eye(len(scale))
    if np.linalg.norm(rest := correlations - identity) < 1e-8:  # as in PCA coordinates
        return (identity - rest / 2) / scale  # the inverse root, but for the square of that
    return np.linalg.inv(np.linalg.cholesky(correlations)) / scale


def orthogonal_directions(objective: Array, whiten: Array, count: int) -> Linear:
    """Orthonormal rows, each with the least ratio among those orthogonal to the earlier ones.

    These are the directions of orthogonal LPP (Cai, He, Han and Zhang 2006). Solving in the
    complement of the earlier ones keeps the problem symmetric, and the result orthogonal.
    """
    rows, ratios = [], []
    whitened = whiten @ objective @ whiten.T
    for _ in range(count):
        eigenvalues, vectors = np.linalg.eigh(whitened)
        direction = vectors[:, 0] @ whiten
        rows.append(direction / np.linalg.norm(direction))
        ratios.append(eigenvalues[0])
        complement = np.linalg.qr((whiten @ direction)[:, None], mode="complete")[0][:, 1:].T
        whiten, whitened = complement @ whiten, complement @ whitened @ complement.T
    return Linear(np.zeros(len(objective)), fix_signs(np.array(rows)), np.array(ratios))


def directions(objective: Array, whiten: Array, count: int, orthogonal: bool) -> Linear:
    """Solve objective · a = λ · constraint · a, given the constraint's whitener.

    Each of the first `count` is a row, with aᵀ · constraint · a = 1 and the smallest λ first.
    """
    if orthogonal:
        return orthogonal_directions(objective, whiten, min(count, len(objective)))
    eigenvalues, vectors = lowest(whiten @ objective @ whiten.T, count)
    return Linear(np.zeros(len(objective)), fix_signs(vectors.T @ whiten), eigenvalues)


def unit_directions(found: Linear) -> Linear:
    """The same directions at length one, in place of the length that the constraint gives them."""
    return Linear(found.mean, unit_rows(found.components), found.eigenvalues)
