"""Sums of Gaussian bumps, fitted as kernel principal components or to given targets."""

from functools import cached_property

import numpy as np

from tangentlab.errors import InputError
from tangentlab.numerics.arrays import Array
from tangentlab.numerics.distances import GEMM_ROWS, Points
from tangentlab.numerics.learned import Embedding, Learned
from tangentlab.numerics.parallel import serial_scipy, stack_blocks
from tangentlab.numerics.principal import fix_signs

RESOLVED = 1e-10  # below this share of the largest, an eigenvalue of a kernel is only rounding


class Centres(Learned):
    """Where the bumps stand. Distances count in units of the mean one between two centres."""

    points: Array

    @cached_property
    def _index(self) -> tuple[Points, float]:
        mean_square = 2 * float((self.points - self.points[0]).var(axis=0).sum())
        if not mean_square:
            raise InputError("all training samples are the same. Check the data and its columns.")
        return Points(self.points), mean_square

    def squared_distances(self, samples: Array) -> Array:
        points, unit = self._index
        return points.squared_distances(samples) / unit

    @cached_property
    def among_themselves(self) -> Array:
        size = len(self.points)
        return stack_blocks(
            lambda rows: self.squared_distances(self.points[rows]), size, size, GEMM_ROWS
        )

    def kernel(self, gamma: float) -> Array:
        return np.exp(-gamma * self.among_themselves)


class Radial(Embedding):
    """y = offset + Σ weightsᵢ exp(−gamma |x − centreᵢ|²). weights: (n_centres, n_components)."""

    centres: Centres
    gamma: float
    weights: Array
    offset: Array

    def transform(self, samples: Array) -> Array:
        def block(rows: slice) -> Array:
            if samples is self.centres.points:
                squares = self.centres.among_themselves[rows]
            else:
                squares = self.centres.squared_distances(samples[rows])
            return np.exp(-self.gamma * squares) @ self.weights + self.offset

        return stack_blocks(block, len(samples), len(self.weights), GEMM_ROWS)

    def head(self, n_components: int) -> "Radial":
        """The same map, cut to its first components."""
        weights = np.ascontiguousarray(self.weights[:, :n_components])
        return Radial(self.centres, self.gamma, weights, self.offset[:n_components])


def memory(n_centres: int, n_features: int) -> float:
    """Peak bytes of either fit: distances, kernel and a solver's copies, and centred centres."""
    return 8.0 * n_centres * (4 * n_centres + 2 * n_features)


def kernel_components(centres: Centres, gamma: float, n_components: int) -> Radial:
    """Kernel PCA of the centres. There are fewer components where the kernel has no more."""
    from sklearn.decomposition import KernelPCA

    kernel = centres.kernel(gamma)
    means = kernel.mean(axis=0)
    solver = KernelPCA(n_components, kernel="precomputed", eigen_solver="dense", copy_X=False)
    try:
        with serial_scipy():
            values = solver.fit(kernel).eigenvalues_
    except ValueError as error:  # how it reports a kernel that rounding has spoilt
        raise InputError(f"kernel PCA failed at gamma={gamma}. Use a gamma nearer 1.") from error
    kept = values > RESOLVED * values.max(initial=0)
    if not kept.any():
        raise InputError(f"gamma={gamma} leaves the samples all alike. Use a gamma nearer 1.")
    weights = fix_signs(solver.eigenvectors_.T[kept]).T / np.sqrt(values[kept])
    # Weights that sum to zero centre a new sample's kernel row.
    weights -= weights.mean(axis=0)
    return Radial(centres, gamma, weights, -means @ weights)


def interpolant(centres: Centres, targets: Array, gamma: float, ridge: float) -> Radial:
    """The map that takes each centre to its target: exactly with no ridge, else more smoothly."""
    kernel, mean = centres.kernel(gamma), targets.mean(axis=0)
    kernel[np.diag_indices_from(kernel)] += ridge
    # Without a ridge, duplicate centres make the kernel singular.
    if ridge > RESOLVED:
        weights = np.linalg.solve(kernel, targets - mean)
    else:
        weights = np.linalg.lstsq(kernel, targets - mean)[0]
    return Radial(centres, gamma, weights, mean)
