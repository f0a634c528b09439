"""The manifold learning algorithm: LLE, and a Gaussian map into it (Zhang, Li and Wang 2004)."""

from typing import Any

import numpy as np

from tangentlab.fitting import METRICS, Grid, Shape, Training, check_at_most, within
from tangentlab.methods.graph.npe import affine_weights
from tangentlab.methods.subspace import kpca
from tangentlab.numerics import Array, Ints, kernels, stack_blocks
from tangentlab.numerics.assembly import Assembly
from tangentlab.numerics.kernels import Centres, Radial
from tangentlab.numerics.neighbours import nearest_others_by
from tangentlab.numerics.spectral import lowest_eigenvectors, pieces_of


def map_grid(shape: Shape) -> Grid:
    """Sizes stay below half of the samples, which is what the smallest inner fold holds."""
    most = max((shape.n_samples - 1) // 2, 1)
    return {
        "n_neighbors": within([20, 8, 40], 1, most),
        "n_components": within([40, 10, 20, 80, 150], 1, most),
        "gamma": [1.0],
        "ridge": [1e-3],
    }


def grid(shape: Shape, given: Grid) -> Grid:
    return map_grid(shape) | {"metric": METRICS}


def check(shape: Shape, n_neighbors: int, n_components: int, **_: Any) -> None:
    kpca.check(shape, n_components)
    check_at_most("n_neighbors", n_neighbors, shape.n_samples - 1, f"n_samples={shape.n_samples}")


memory = kpca.memory


def fit(
    training: Training, n_neighbors: int, n_components: int, gamma: float, ridge: float
) -> Radial:
    shape = training.shape
    check(shape, n_neighbors, n_components)
    largest = min(training.wanted("n_components", n_components)[-1], shape.n_samples - 1)
    return training.shared(_map, n_neighbors, largest, gamma, ridge).head(n_components)


def _map(training: Training, n_neighbors: int, size: int, gamma: float, ridge: float) -> Radial:
    coordinates = training.shared(_locally_linear, n_neighbors, size)
    return kernels.interpolant(training.of_samples(Centres), coordinates, gamma, ridge)


def _locally_linear(training: Training, n_neighbors: int, n_components: int) -> Array:
    """LLE's coordinates, as orthonormal columns of mean zero."""
    samples, squares = training.samples, training.of_samples(Centres).among_themselves
    others = nearest_others_by(squares, n_neighbors)
    weights = stack_blocks(
        lambda rows: affine_weights(samples[others[rows]] - samples[rows, None]),
        len(samples),
        n_neighbors * max(samples.shape[1], n_neighbors),
    )
    members = np.column_stack([np.arange(len(samples)), others])
    errors = np.column_stack([np.ones(len(samples)), -weights])  # the rows of I − W

    def blocks(which: Ints) -> Array:
        return errors[which, :, None] * errors[which, None, :]

    return lowest_eigenvectors(Assembly(members, blocks), pieces_of(members), n_components)
