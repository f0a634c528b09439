"""The manifold learning algorithm: LLE, and a Gaussian map into it (Zhang, Li and Wang 2004)."""

from typing import Any

import numpy as np

from tangentlab.fitting import METRICS, Grid, Shape, Training, check_at_most, within
from tangentlab.methods.subspace import kpca
from tangentlab.numerics import Array, fix_signs, kernels, serial_scipy
from tangentlab.numerics.kernels import Centres, Radial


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


def _compact(training: Training) -> Array:
    """The samples, centred and in no more coordinates than there are samples."""
    centred = training.samples - training.samples.mean(axis=0)
    if centred.shape[1] <= len(centred):
        return centred
    return np.transpose(np.linalg.qr(centred.T, mode="r"))


def _locally_linear(training: Training, n_neighbors: int, n_components: int) -> Array:
    """LLE's coordinates, as orthonormal columns of mean zero."""
    from sklearn.manifold import LocallyLinearEmbedding

    samples = training.shared(_compact)
    # LLE has as many coordinates as samples, but scikit-learn allows only as many as features.
    samples = np.pad(samples, ((0, 0), (0, max(n_components - samples.shape[1], 0))))
    solver = LocallyLinearEmbedding(
        n_neighbors=n_neighbors, n_components=n_components, eigen_solver="dense"
    )
    with serial_scipy():
        found = solver.fit_transform(samples)
    # Where the graph is in pieces, the vector that was dropped need not be the constant one.
    with_constant = np.column_stack([np.ones(len(found)), found])
    return fix_signs(np.linalg.qr(with_constant)[0].T[1:]).T
