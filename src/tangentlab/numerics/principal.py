"""Principal axes, from the Gram matrix of the samples or of the features, whichever is smaller."""

import numpy as np

from tangentlab.errors import InputError
from tangentlab.numerics.arrays import Array, squared_lengths
from tangentlab.numerics.learned import Learned, Linear
from tangentlab.numerics.parallel import in_blocks, serial_blas, sum_blocks
from tangentlab.numerics.rounding import rounding_steps
from tangentlab.numerics.symmetric import Eigensystem

ALL_THE_SAME = "all training samples are the same. Check the data and its columns."
GRAM_RESOLVES = 1e-8  # below this share of the largest, an eigenvalue of a Gram matrix is unsure
EPSILON = np.finfo(float).eps
CLIFF = 4  # only singular values that fall by this factor somewhere are searched for rounding
SET_OFF = 10  # rounding lies this factor below the weakest true direction, at least
ALONE = 100  # and this factor where it is one direction, as measured features often all but add up
DROWNED = 1000  # a feature that varies by fewer of another's steps is lost in its rounding


class Eigenpairs(Learned):
    """The non-zero eigenvalues of the smaller Gram matrix, descending, and leading vectors as rows.

    Unless it is `complete`, smaller eigenvalues exist that the Gram matrix could not resolve.
    The vectors are the axes, or else the weights with which wide samples add up to the axes.
    """

    values: Array
    vectors: Array
    complete: bool

    def size_for(self, pca: float | None) -> int | None:
        """How many axes a count, a share of variance or None (all) means; None if not all here."""
        size = _size_for(pca, self.values, self.complete)
        return size if size and size <= len(self.vectors) else None

    def head(self, size: int) -> "Eigenpairs":
        return Eigenpairs(self.values, self.vectors[:size], self.complete)


def _size_for(pca: float | None, values: Array, complete: bool) -> int | None:
    if isinstance(pca, float):
        return int(np.searchsorted(np.cumsum(values)[:-1] / values.sum(), pca)) + 1
    if complete:
        return min(pca or len(values), len(values))
    return pca if pca and pca <= len(values) else None


def fix_signs(rows: Array) -> Array:
    """Make each row's largest entry positive, the first of them if several are alike."""
    return rows * _signs(rows)


def _signs(rows: Array) -> Array:
    sizes = np.abs(rows)
    largest = np.argmax(sizes >= (1 - 1e-6) * sizes.max(axis=1, keepdims=True), axis=1)
    return np.where(rows[np.arange(len(rows)), largest] < 0, -1.0, 1.0)[:, None]


def gram(rows: Array, centre: Array | None = None) -> Array:
    """(rows − centre)ᵀ (rows − centre), without a centred copy of all rows.

    centre: a row, or a column.
    """

    def block(part: slice) -> Array:
        centred = rows[part]
        if centre is not None:
            centred = centred - (centre if centre.ndim == 1 else centre[part])
        return centred.T @ centred

    return sum_blocks(block, len(rows), rows.shape[1], min_rows=max(1024, rows.shape[1] // 2))


def mean_of(samples: Array) -> Array:
    """As a product, which is many times quicker for narrow rows."""
    with serial_blas:
        return np.ones(len(samples)) @ samples / len(samples)


def check_varied(samples: Array) -> None:
    if (samples[-1] == samples[0]).all() and not np.ptp(samples, axis=0).any():
        raise InputError(ALL_THE_SAME)


@serial_blas
def eigenpairs(samples: Array, pca: float | None) -> Eigenpairs:
    """Decompose the centred samples, far enough for `pca`. Their rounding is no direction."""
    found = _decomposed(samples, pca)
    if (found.values[:-1] > CLIFF**2 * found.values[1:]).any():
        return _without_rounding(samples, found.values[-1]) or found
    return found


def _without_rounding(samples: Array, least: float) -> Eigenpairs | None:
    """None unless the weakest directions are no larger than rounding, and set off from the rest.

    In units of its step, each feature's rounding has variance 1/12. Such noise has singular values
    of up to (√n + √p) / √12, and twice that counts. least: the smallest eigenvalue known.
    """
    steps, floor = rounding_steps(samples), np.sqrt(samples.shape).sum() / np.sqrt(3)
    coarsest = steps[np.isfinite(steps)].max()
    if np.sqrt(least) > floor * coarsest:
        return None
    centred = samples - samples.mean(axis=0)
    scores, singular, _ = np.linalg.svd(centred / steps, full_matrices=False)
    rank = int(np.sum(singular > floor))
    least_fall = ALONE if rank + 1 == min(len(samples) - 1, samples.shape[1]) else SET_OFF
    if rank in (0, len(singular)) or singular[rank - 1] < least_fall * singular[rank]:
        return None
    if singular[rank] < floor / 1e4:  # an exact dependence
        return None
    loadings = scores[:, :rank].T @ centred
    _, singular, axes = np.linalg.svd(loadings, full_matrices=False)
    # A new sample is brought into the span in units in which no feature is lost in the rounding.
    units = np.minimum(
        np.where(np.isfinite(steps), centred.std(axis=0), np.inf), DROWNED * coarsest
    )
    span = np.linalg.qr((loadings / units).T)[0].T
    return Eigenpairs(singular**2, axes @ (span * units).T @ (span / units), complete=True)


def _decomposed(samples: Array, pca: float | None) -> Eigenpairs:
    n_samples, n_features = samples.shape
    mean = mean_of(samples)
    wide = n_features > n_samples
    most = min(n_samples - 1, n_features)
    # The samples themselves are rounded, so variance below their last digits is none.
    noise = 4 * EPSILON * np.linalg.norm(mean) * np.sqrt(n_samples)

    system = Eigensystem(gram(samples.T, mean[:, None]) if wide else gram(samples, mean))
    values = system.values
    sure = min(most, int(np.sum(values > max(GRAM_RESOLVES * values[0], (1e4 * noise) ** 2))))
    if sure and (size := _size_for(pca, values[:sure], complete=sure == most)):
        return Eigenpairs(values[:sure], system.vectors(size), complete=sure == most)

    centred = samples - mean
    centred -= centred.mean(axis=0)  # what rounding left of a large mean
    triangle = np.linalg.qr(centred.T if wide else centred, mode="r")
    _, singular, vectors = np.linalg.svd(triangle, full_matrices=False)
    rank = min(most, int(np.sum(singular > max(singular[0] * max(samples.shape) * EPSILON, noise))))
    if rank == 0:
        raise InputError(ALL_THE_SAME)
    return Eigenpairs(singular[:rank] ** 2, vectors[:rank], complete=True)


@serial_blas
def principal_axes(samples: Array, found: Eigenpairs, size: int) -> Linear:
    """The first `size` axes, with the variance along each."""
    mean, vectors = mean_of(samples), found.vectors[:size]
    variances = found.values[:size] / (len(samples) - 1)
    if vectors.shape[1] == samples.shape[1]:
        return Linear(mean, fix_signs(vectors), variances)
    axes = np.empty((size, samples.shape[1]))

    def fill(part: slice) -> None:
        np.matmul(vectors, samples[:, part] - mean[part], out=axes[:, part])

    list(in_blocks(fill, samples.shape[1], len(samples), min_rows=512))
    axes *= _signs(axes) / np.sqrt(squared_lengths(axes))[:, None]
    return Linear(mean, axes, variances)


@serial_blas
def principal_coordinates(samples: Array, found: Eigenpairs, axes: Linear) -> Array:
    """The samples on their own axes. Those of wide samples are the eigenvectors, but for scale."""
    size = len(axes.components)
    is_sure = found.values[size - 1] > GRAM_RESOLVES * found.values[0]
    if found.vectors.shape[1] == samples.shape[1] or not is_sure:
        return axes.transform(samples)
    coordinates = found.vectors[:size].T * np.sqrt(found.values[:size])
    farthest = samples[coordinates.argmax(axis=0)] - axes.mean
    return coordinates * np.sign(np.einsum("af,af->a", farthest, axes.components))
