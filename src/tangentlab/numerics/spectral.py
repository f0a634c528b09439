"""The lowest eigenvectors of a matrix that is summed from one small block for each patch."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from tangentlab.numerics.arrays import Array, Ints
from tangentlab.numerics.parallel import in_blocks, serial_scipy
from tangentlab.numerics.principal import fix_signs

DIRECT_SAMPLES = 500  # up to here a dense eigensolver beats an iterative one
DENSE_SHARE = 0.5  # blocks with this share of n² entries between them leave little to sparsity
DENSE_PROFILE = 0.125  # and so do rows that reach this share of n back from the diagonal
SHIFT = 1e-12  # of the largest diagonal entry: enough to factorise a singular matrix

Blocks = Callable[[slice], Array]


def _direct(n_samples: int, count: int) -> bool:
    return n_samples <= max(DIRECT_SAMPLES, 8 * count)


def _dense(n_samples: int, k: int, count: int) -> bool:
    return _direct(n_samples, count) or k * k >= DENSE_SHARE * n_samples


def memory(n_samples: int, n_features: int, k: int, count: int) -> float:
    """Peak bytes of `lowest_eigenvectors`.

    A sparse factor fills in among the samples along a cut through the data. Their number is
    guessed as for a manifold of at most five dimensions.
    """
    vectors, dense = 32.0 * n_samples * count, 8.0 * n_samples**2
    if _dense(n_samples, k, count):
        return vectors + dense
    cut = n_samples * (k / n_samples) ** (1 / min(n_features, 5))
    return vectors + 40.0 * n_samples * k * k + min(dense, 50 * cut**2)


def pieces_of(members: Ints) -> Ints:
    """Number the groups of samples that chains of overlapping patches connect."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    n_samples, k = members.shape
    links = np.repeat(members[:, 0], k), members.ravel()
    graph = coo_array((np.ones(members.size), links), shape=(n_samples, n_samples))
    return connected_components(graph, directed=False)[1]


def lowest_eigenvectors(members: Ints, blocks: Blocks, pieces: Ints, count: int) -> Array:
    """Orthonormal columns, (n_samples, count), of the least eigenvalues after the constant's.

    members: (n_samples, k). `blocks(patches)` gives their (k, k) blocks, which are positive
    semi-definite with rows that sum to zero. Whatever is constant on each of the `pieces` thus
    has eigenvalue zero. Those vectors are written down, and the solver looks only for the rest.
    """
    n_pieces = int(pieces.max()) + 1
    levels = np.random.default_rng(0).normal(size=(n_pieces, min(n_pieces, count + 1)))
    levels[:, 0] = 1
    vectors = np.linalg.qr(levels[pieces])[0][:, 1:]
    if rest := count - vectors.shape[1]:
        solver = _directly if _direct(len(members), count) else _iteratively
        with serial_scipy():
            vectors = np.column_stack([vectors, solver(members, blocks, pieces, rest)])
    return np.ascontiguousarray(fix_signs(vectors.T).T)


def _dense_sum(members: Ints, blocks: Blocks) -> Array:
    n_samples, k = members.shape
    matrix = np.zeros(n_samples * n_samples)

    def entries(rows: slice) -> tuple[Ints, Array]:
        places = members[rows, :, None] * n_samples + members[rows, None, :]
        return places.ravel(), blocks(rows).ravel()

    for places, values in in_blocks(entries, n_samples, k * k):
        np.add.at(matrix, places, values)
    return matrix.reshape(n_samples, n_samples)


def _sparse_sum(members: Ints, blocks: Blocks) -> Any:
    """As a product of the selection matrix and the blocks' rows, which needs no sorting."""
    from scipy.sparse import csr_array

    n_samples, k = members.shape
    shape, starts = (members.size, n_samples), np.arange(members.size + 1)
    columns = np.repeat(members, k, axis=0).ravel()
    rows = csr_array((blocks(slice(None)).ravel(), columns, k * starts), shape)
    selection = csr_array((np.ones(members.size), members.ravel(), starts), shape)
    return selection.T.tocsr() @ rows


def _directly(members: Ints, blocks: Blocks, pieces: Ints, count: int) -> Array:
    from scipy.linalg import eigh

    matrix = _dense_sum(members, blocks)
    # Lifts the known vectors above every other: no eigenvalue exceeds the largest row sum.
    lift = 2 * np.abs(matrix).sum(axis=1).max() / np.bincount(pieces)[pieces]
    np.add(matrix, lift, out=matrix, where=pieces[:, None] == pieces)
    return eigh(matrix.T, subset_by_index=(0, count - 1), overwrite_a=True, check_finite=False)[1]


def _dense_solver(matrix: Array) -> Callable[[Array], Array]:
    from scipy.linalg import cho_factor
    from scipy.linalg.blas import dtrsv

    matrix[np.diag_indices_from(matrix)] += SHIFT * matrix.diagonal().max()
    factor, _ = cho_factor(matrix.T, lower=True, overwrite_a=True, check_finite=False)
    half = partial(dtrsv, factor, lower=True)
    return lambda vector: half(half(vector), trans=1)


def _profile(matrix: Any) -> float:
    """How far a row reaches back from the diagonal on average, in an order that keeps it short."""
    from scipy.sparse.csgraph import reverse_cuthill_mckee

    place = np.argsort(reverse_cuthill_mckee(matrix, symmetric_mode=True))
    return float(np.mean(place - np.minimum.reduceat(place[matrix.indices], matrix.indptr[:-1])))


def _sparse_solver(matrix: Any) -> Callable[[Array], Array]:
    from scipy.sparse import eye_array
    from scipy.sparse.linalg import splu

    shifted = matrix + SHIFT * matrix.diagonal().max() * eye_array(matrix.shape[0], format="csr")
    if _profile(shifted) > DENSE_PROFILE * matrix.shape[0]:
        return _dense_solver(matrix.toarray())
    options = {"SymmetricMode": True}
    return splu(shifted.T, "MMD_AT_PLUS_A", diag_pivot_thresh=0, options=options).solve


def _iteratively(members: Ints, blocks: Blocks, pieces: Ints, count: int) -> Array:
    """Lanczos iteration on the inverse, whose largest eigenvalues are the least ones here."""
    from scipy.sparse.linalg import LinearOperator, eigsh

    n_samples, k = members.shape
    sizes = np.bincount(pieces)

    def centred(vector: Any) -> Array:
        return vector - (np.bincount(pieces, vector) / sizes)[pieces]

    try:
        if _dense(n_samples, k, count):
            solve = _dense_solver(_dense_sum(members, blocks))
        else:
            solve = _sparse_solver(_sparse_sum(members, blocks))
        inverse = LinearOperator(
            (n_samples, n_samples), lambda vector: centred(solve(centred(vector))), dtype=float
        )
        start = centred(np.random.default_rng(0).normal(size=n_samples))
        return eigsh(inverse, count, v0=start, tol=1e-13, maxiter=300)[1][:, ::-1]
    except RuntimeError as error:  # how both SuperLU and ARPACK fail
        raise np.linalg.LinAlgError(f"the eigensolver failed: {error}") from None
