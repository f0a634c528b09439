"""The lowest eigenvectors of a matrix that is summed from one small block for each patch."""

from typing import Any

import numpy as np

from tangentlab.numerics.arrays import Array, Ints
from tangentlab.numerics.assembly import Assembly
from tangentlab.numerics.parallel import serial_scipy
from tangentlab.numerics.principal import fix_signs

DIRECT_SAMPLES = 500  # up to here a dense eigensolver beats an iterative one
SHIFT = 1e-12  # for each patch that a sample is in: enough to factorise a singular matrix


def _direct(n_samples: int, count: int) -> bool:
    return n_samples <= max(DIRECT_SAMPLES, 8 * count)


def memory(n_samples: int, n_features: int, k: int, count: int) -> float:
    """Peak bytes of `lowest_eigenvectors`.

    The factor fills in among the samples along a cut through the data. Their number is
    guessed as for a manifold of at most five dimensions.
    """
    vectors, dense = 32.0 * n_samples * count, 8.0 * n_samples**2
    if _direct(n_samples, count):
        return vectors + dense
    cut = n_samples * (k / n_samples) ** (1 / min(n_features, 5))
    return vectors + 6000.0 * n_samples + min(2 * dense, 100 * cut**2)


def pieces_of(members: Ints) -> Ints:
    """Number the groups of samples that chains of overlapping patches connect."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    n_samples, k = members.shape
    links = np.repeat(members[:, 0], k), members.ravel()
    graph = coo_array((np.ones(members.size), links), shape=(n_samples, n_samples))
    return connected_components(graph, directed=False)[1]


def lowest_eigenvectors(matrix: Assembly, pieces: Ints, count: int) -> Array:
    """Orthonormal columns, (n_samples, count), of the least eigenvalues after the constant's.

    The rows of the matrix's blocks sum to zero. Whatever is constant on each of the `pieces` thus
    has eigenvalue zero. Those vectors are written down, and the solver looks only for the rest.
    """
    n_pieces = int(pieces.max()) + 1
    levels = np.random.default_rng(0).normal(size=(n_pieces, min(n_pieces, count + 1)))
    levels[:, 0] = 1
    vectors = np.linalg.qr(levels[pieces])[0][:, 1:]
    if rest := count - vectors.shape[1]:
        solver = _directly if _direct(len(pieces), count) else _iteratively
        with serial_scipy():
            vectors = np.column_stack([vectors, solver(matrix, pieces, rest)])
    return np.ascontiguousarray(fix_signs(vectors.T).T)


def _directly(matrix: Assembly, pieces: Ints, count: int) -> Array:
    from scipy.linalg import eigh

    dense = matrix.dense(len(pieces))
    # Lifts the known vectors above every other: no eigenvalue exceeds the largest row sum.
    lift = 2 * np.abs(dense).sum(axis=1).max() / np.bincount(pieces)[pieces]
    np.add(dense, lift, out=dense, where=pieces[:, None] == pieces)
    return eigh(dense.T, subset_by_index=(0, count - 1), overwrite_a=True, check_finite=False)[1]


def _iteratively(matrix: Assembly, pieces: Ints, count: int) -> Array:
    """Lanczos iteration on the inverse, whose largest eigenvalues are the least ones here."""
    from scipy.sparse.linalg import ArpackError, LinearOperator, eigsh

    n_samples, sizes = len(pieces), np.bincount(pieces)
    solve = matrix.solver(SHIFT * np.bincount(matrix.members.ravel()).max())

    def centred(vector: Any) -> Array:
        return vector - (np.bincount(pieces, vector) / sizes)[pieces]

    inverse = LinearOperator(
        (n_samples, n_samples), lambda vector: centred(solve(centred(vector))), dtype=float
    )
    start = centred(np.random.default_rng(0).normal(size=n_samples))
    try:
        return eigsh(inverse, count, v0=start, tol=1e-13, maxiter=300)[1][:, ::-1]
    except ArpackError as error:
        raise np.linalg.LinAlgError(f"the eigensolver failed: {error}") from None
