"""Neighbourhood preserving embedding (He, Cai, Yan and Zhang 2005)."""

from typing import Any

import numpy as np

from tangentlab.fitting import Training
from tangentlab.methods.graph import edges
from tangentlab.numerics import Array, Ints, Linear, gram, stack_blocks

check, grid = edges.check, edges.grid

REGULARISER = 1e-3  # of a local Gram matrix's trace, as in scikit-learn's LLE


def fit(training: Training, **settings: Any) -> Linear:
    return edges.project(training, reconstruction_scatters, **settings)


def reconstruction_scatters(
    samples: Array, neighbourhoods: edges.Neighbourhoods
) -> tuple[Array, Array]:
    """XᵀMX with M = (I − W)ᵀ(I − W), and XᵀX."""
    return gram(np.vstack([_errors(samples, *each) for each in neighbourhoods])), gram(samples)


def _errors(samples: Array, rows: Ints, found: Ints) -> Array:
    """What is left of each sample after its best affine combination of neighbours."""

    def block(part: slice) -> Array:
        offsets = samples[found[part]]
        offsets -= samples[rows[part], None]
        return (affine_weights(offsets)[:, None] @ offsets)[:, 0]

    return stack_blocks(block, len(rows), found.shape[1] * max(samples.shape[1], found.shape[1]))


def affine_weights(offsets: Array) -> Array:
    """The weights, adding up to one, that bring the sum of the offsets nearest to zero.

    offsets: (n, k, n_features), of neighbours from their sample. Returns (n, k).
    """
    grams = offsets @ offsets.mT
    diagonals = np.einsum("nkk->nk", grams)
    traces = diagonals.sum(axis=1, keepdims=True)
    diagonals += REGULARISER * np.where(traces > 0, traces, 1)
    weights = np.linalg.solve(grams, np.ones(grams.shape[1]))
    return weights / weights.sum(axis=1, keepdims=True)
