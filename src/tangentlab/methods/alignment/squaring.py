"""Patches' blocks of the alignment matrix, found by squaring their Gram matrices.

LAPACK takes a hundred times as long to decompose a small matrix as to multiply it. Where a tangent
space is wanted and not each axis in it, some thirty products do: trace-correcting purification
(Niklasson 2002). They are as exact, as both lose digits only with the gap at the space's edge.
"""

import numpy as np
from numpy.typing import NDArray

from tangentlab.numerics import Array, Ints, squared_lengths

SIZES = range(8, 33)  # outside these, LAPACK is as quick
# A gap below 1e-8 of the eigenvalues at its sides, or 1e-12 of the largest, needs more steps.
STEPS, FIRST_LOOK, LOOKS_APART = 48, 28, 4
NEARLY = 1e-8  # from so near a projector, two more steps leave only rounding


def suits(k: int, n_features: int) -> bool:
    """Whether this is the quicker way for patches of k samples."""
    return k in SIZES and k <= n_features


def alignment_blocks(grams: Array, d: int, floor: Array | float) -> tuple[Array, NDArray[np.bool_]]:
    """H − V Vᵀ of each patch, where V are its d leading eigenvectors; and which were found.

    grams: (n, k, k), about any origin. The block is zero where the gap is too small, or where the
    tangent space leaves no more than `floor` unexplained.
    """
    n, k, _ = grams.shape
    centring = np.eye(k) - 1 / k
    grams = centring @ grams @ centring
    halves = centring - centring @ _leading_projectors(grams, d)
    blocks = halves @ halves.mT.copy()  # which squares the error on the other side too
    found = np.vecdot(blocks.reshape(n, -1), grams.reshape(n, -1)) > floor
    blocks[~found] = 0
    return blocks, found


@np.errstate(over="ignore", invalid="ignore")  # a matrix of mere rounding may run away
def _leading_projectors(grams: Array, count: int) -> Array:
    """On each matrix's `count` leading eigenvectors, or else the identity.

    Their eigenvalues are 0 to rounding, and 1 to about `NEARLY`.
    """
    n, k, _ = grams.shape
    norms = np.sqrt(squared_lengths(grams.reshape(n, -1)))
    powers = grams / np.where(norms > 0, norms, 1)[:, None, None]
    spare, nearly, ones = np.empty_like(powers), np.zeros_like(powers), np.ones(k)
    # The eigenvalues are in [0, 1], and `rank` of them have to reach 1. Squaring lowers them all.
    # Where their sum is too low, I − X is squared instead, and the two groups change places.
    left: Ints = np.arange(n)
    rank, is_minor, ended_minor = np.full(n, count), np.zeros(n, bool), np.ones(n)
    for step in range(1, STEPS + 1):
        diagonals = _diagonals(powers)
        excess = diagonals @ ones - rank
        turned = excess < 0
        diagonals -= turned.astype(float)[:, None]
        is_minor ^= turned
        rank = np.where(is_minor, k - count, count)
        powers, spare = np.matmul(powers, powers, out=spare[: len(powers)]), powers
        if step >= FIRST_LOOK and step % LOOKS_APART == 0:
            # Only a projector has the trace of its square.
            done = np.abs(excess) + np.abs(_diagonals(powers) @ ones - rank) < NEARLY
            nearly[left[done]], ended_minor[left[done]] = powers[done], is_minor[done]
            powers, left, rank, is_minor = powers[~done], left[~done], rank[~done], is_minor[~done]
            if not len(left):
                break
    _diagonals(nearly)[:] -= ended_minor[:, None]
    return nearly @ nearly


def _diagonals(matrices: Array) -> Array:
    size = matrices.shape[1]
    return matrices.reshape(-1, size * size)[:, :: size + 1]
