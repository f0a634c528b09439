"""Sums of bumps, fitted as kernel principal components or to given targets."""

from functools import cached_property

import numpy as np

from tangentlab.errors import InputError
from tangentlab.numerics.arrays import Array
from tangentlab.numerics.distances import GEMM_ROWS, Points
from tangentlab.numerics.learned import Embedding, Learned
from tangentlab.numerics.parallel import serial_scipy, stack_blocks
from tangentlab.numerics.principal import ALL_THE_SAME, EPSILON, fix_signs
from tangentlab.numerics.ranks import Ranks
from tangentlab.numerics.symmetric import solve_positive

RESOLVED = 1e-10  # below this share of the largest, an eigenvalue of a kernel is only rounding
FEW_DIFFERENCES = 2**20  # past this many, SciPy's faster loop repays its import


class Centres(Learned):
    """Where Gaussian bumps stand. Squared distances count in units of their mean among centres."""

    points: Array

    @cached_property
    def _index(self) -> tuple[Points, float]:
        points = Points(self.points)
        if not (mean_square := points.mean_square):
            raise InputError(ALL_THE_SAME)
        return points, mean_square

    def distances(self, samples: Array) -> Array:
        points, unit = self._index
        return points.squared_distances(samples) / unit

    @cached_property
    def among_themselves(self) -> Array:
        points, unit = self._index
        squares = points.among_themselves()
        return np.divide(squares, unit, out=squares)

    def kernel(self, gamma: float) -> Array:
        distances = self.among_themselves
        return stack_blocks(lambda rows: np.exp(-gamma * distances[rows]), *distances.shape)


class L1Centres(Centres):
    """The same by the sum of absolute differences, which no single feature can dominate."""

    def _placed(self, samples: Array) -> Array:
        return samples

    @cached_property
    def _places(self) -> tuple[Array, float]:
        places, size = self._placed(self.points), len(self.points)
        # The gap above the k-th smallest value lies between k (size − k) pairs.
        below, gaps = np.arange(1, size), np.diff(np.sort(places, axis=0), axis=0)
        if not gaps.any():
            raise InputError(ALL_THE_SAME)
        return places, 2 * float(below * (size - below) @ gaps.sum(axis=1)) / size**2

    def distances(self, samples: Array) -> Array:
        return self._from_placed(self._placed(samples))

    def _from_placed(self, samples: Array) -> Array:
        places, unit = self._places
        if len(samples) * places.size <= FEW_DIFFERENCES:
            return np.abs(samples[:, None] - places).sum(axis=2) / unit
        from scipy.spatial.distance import cdist

        return cdist(samples, places, "cityblock") / unit

    @cached_property
    def among_themselves(self) -> Array:
        places, size = self._places[0], len(self.points)
        return stack_blocks(lambda rows: self._from_placed(places[rows]), size, size, GEMM_ROWS)


class RankedCentres(L1Centres):
    """A value gains its rank among the centres' values, in units that give both one deviation.

    So a skewed feature is stretched where its values crowd, and its far ones still lie far.
    """

    @cached_property
    def _ranks(self) -> tuple[Ranks, Array]:
        return Ranks(self.points), np.sqrt(12) * self.points.std(axis=0) / len(self.points)

    def _placed(self, samples: Array) -> Array:
        ranks, steps = self._ranks
        return samples + np.multiply(steps, ranks.of(samples), order="C")


class Radial(Embedding):
    """y = offset + Σ weightsᵢ exp(−gamma · distanceᵢ(x)). weights: (n_centres, n_components)."""

    centres: Centres
    gamma: float
    weights: Array
    offset: Array

    def transform(self, samples: Array) -> Array:
        def block(rows: slice) -> Array:
            if samples is self.centres.points:
                distances = self.centres.among_themselves[rows]
            else:
                distances = self.centres.distances(samples[rows])
            return np.exp(-self.gamma * distances) @ self.weights + self.offset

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
    from scipy.linalg import eigh

    kernel = centres.kernel(gamma)
    means = kernel.mean(axis=0)
    kernel -= means
    kernel -= (means - means.mean())[:, None]
    last = max(0, len(kernel) - n_components), len(kernel) - 1
    with serial_scipy():
        values, vectors = eigh(kernel.T, subset_by_index=last, overwrite_a=True, check_finite=False)
    kept = np.flatnonzero(values > max(RESOLVED * values[-1], 10 * EPSILON * len(kernel)))[::-1]
    if not len(kept):
        raise InputError(f"gamma={gamma} leaves the samples all alike. Use a gamma nearer 1.")
    weights = fix_signs(vectors.T[kept]).T / np.sqrt(values[kept])
    # Weights that sum to zero centre a new sample's kernel row.
    weights -= weights.mean(axis=0)
    return Radial(centres, gamma, weights, -means @ weights)


def interpolant(
    centres: Centres, targets: Array, gamma: float, ridge: float, importance: Array | None = None
) -> Radial:
    """The map that takes each centre to its target: exactly with no ridge, else more smoothly.

    importance: the weight of each centre's squared error.
    """
    kernel, mean = centres.kernel(gamma), np.average(targets, axis=0, weights=importance)
    kernel[np.diag_indices_from(kernel)] += ridge if importance is None else ridge / importance
    # Without a ridge, duplicate centres make the kernel singular.
    if ridge <= RESOLVED:
        return Radial(centres, gamma, np.asarray(np.linalg.lstsq(kernel, targets - mean)[0]), mean)
    return Radial(centres, gamma, solve_positive(kernel, targets - mean), mean)
