"""Principal axes, from the Gram matrix of the samples or of the features, whichever is smaller."""

import numpy as np

from tangentlab.errors import InputError
from tangentlab.numerics.arrays import Array, unit_rows
from tangentlab.numerics.learned import Learned, Linear
from tangentlab.numerics.parallel import serial_blas, stack_blocks, sum_blocks
from tangentlab.numerics.rounding import rounding_steps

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
        if isinstance(pca, float):
            shares = np.cumsum(self.values) / self.values.sum()
            size = int(np.searchsorted(shares[:-1], pca)) + 1
        elif self.complete:
            size = min(pca or len(self.values), len(self.values))
        elif pca is None:
            return None
        else:
            size = pca
        return size if size <= len(self.vectors) else None

    def head(self, size: int) -> "Eigenpairs":
        return Eigenpairs(self.values, self.vectors[:size], self.complete)


def fix_signs(rows: Array) -> Array:
    """Make each row's largest entry positive, the first of them if several are alike."""
    sizes = np.abs(rows)
    largest = np.argmax(sizes >= (1 - 1e-6) * sizes.max(axis=1, keepdims=True), axis=1)
    return rows * np.where(rows[np.arange(len(rows)), largest] < 0, -1.0, 1.0)[:, None]


def gram(rows: Array, centre: Array | float = 0.0) -> Array:
    """(rows − centre)ᵀ (rows − centre), without a centred copy of all rows."""

    def block(part: slice) -> Array:
        centred = rows[part] - centre
        return centred.T @ centred

    return sum_blocks(block, len(rows), rows.shape[1], min_rows=1024)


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
    mean = samples.mean(axis=0)
    wide = n_features > n_samples
    most = min(n_samples - 1, n_features)
    # The samples themselves are rounded, so variance below their last digits is none.
    noise = 4 * EPSILON * np.linalg.norm(mean) * np.sqrt(n_samples)

    values, vectors = np.linalg.eigh(gram((samples - mean).T) if wide else gram(samples, mean))
    values, vectors = values[::-1], vectors.T[::-1]
    sure = min(most, int(np.sum(values > max(GRAM_RESOLVES * values[0], (1e4 * noise) ** 2))))
    found = Eigenpairs(values[:sure], vectors[:sure], complete=sure == most)
    if sure and found.size_for(pca):
        return found

    centred = samples - mean
    centred -= centred.mean(axis=0)  # what rounding left of a large mean
    triangle = np.linalg.qr(centred.T if wide else centred, mode="r")
    _, singular, vectors = np.linalg.svd(triangle, full_matrices=False)
    rank = min(most, int(np.sum(singular > max(singular[0] * max(samples.shape) * EPSILON, noise))))
    if rank == 0:
        raise InputError(ALL_THE_SAME)
    return Eigenpairs(singular[:rank] ** 2, vectors[:rank], complete=True)


def principal_axes(samples: Array, found: Eigenpairs, size: int) -> Linear:
    """The first `size` axes, with the variance along each."""
    mean = samples.mean(axis=0)
    axes = found.vectors[:size]
    if axes.shape[1] < samples.shape[1]:
        columns = stack_blocks(
            lambda part: (samples[:, part] - mean[part]).T @ found.vectors[:size].T,
            samples.shape[1],
            len(samples),
            min_rows=128,
        )
        axes = unit_rows(np.ascontiguousarray(columns.T))
    return Linear(mean, fix_signs(axes), found.values[:size] / (len(samples) - 1))
