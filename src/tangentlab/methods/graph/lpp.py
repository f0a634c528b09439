"""Locality preserving projections (He and Niyogi 2003)."""

from typing import Any

import numpy as np

from tangentlab.fitting import Training
from tangentlab.methods.graph import edges
from tangentlab.numerics import Array, Ints, Linear, gram, squared_lengths, stack_blocks

check, grid = edges.check, edges.grid


def fit(training: Training, **settings: Any) -> Linear:
    return edges.project(training, laplacian_scatters, **settings)


def laplacian_scatters(samples: Array, neighbourhoods: edges.Neighbourhoods) -> tuple[Array, Array]:
    """XᵀLX and XᵀDX. Two samples are joined if either is a neighbour of the other.

    An edge weighs exp(−|x − x′|² / t), where t is the mean of |x − x′|² over all neighbours.
    """
    squares = [_edge_squares(samples, *each) for each in neighbourhoods]
    width = np.concatenate([part.ravel() for part in squares]).mean() or 1.0
    degrees, pulled = np.zeros(len(samples)), np.zeros_like(samples)
    for (rows, found), part in zip(neighbourhoods, squares, strict=True):
        # W = A + Aᵀ, so an edge that both ends list puts half of its weight in each direction.
        weights = np.exp(-part / width) / (1 + _mutual(rows, found, len(samples)))
        degrees[rows] += weights.sum(axis=1)
        degrees += np.bincount(found.ravel(), weights.ravel(), len(samples))
        pulled[rows] = _weighted_sums(samples, found, weights)
    constraint, one_way = gram(samples * np.sqrt(degrees)[:, None]), samples.T @ pulled
    return constraint - one_way - one_way.T, constraint


def _edge_squares(samples: Array, rows: Ints, found: Ints) -> Array:
    def block(part: slice) -> Array:
        differences = samples[found[part]]
        differences -= samples[rows[part], None]
        return squared_lengths(differences)

    return stack_blocks(block, len(rows), found.shape[1] * samples.shape[1])


def _weighted_sums(samples: Array, found: Ints, weights: Array) -> Array:
    return stack_blocks(
        lambda part: (weights[part, None] @ samples[found[part]])[:, 0],
        len(found),
        found.shape[1] * samples.shape[1],
    )


def _mutual(rows: Ints, found: Ints, n_samples: int) -> Ints:
    """1 where the neighbour lists the sample too. Such a pair of edges sorts side by side."""
    pairs = np.minimum(rows[:, None], found) * n_samples + np.maximum(rows[:, None], found)
    order = np.argsort(pairs, axis=None)
    twice = np.diff(pairs.ravel()[order]) == 0
    mutual = np.zeros(found.size, dtype=np.intp)
    mutual[order[:-1][twice]] = mutual[order[1:][twice]] = 1
    return mutual.reshape(found.shape)
