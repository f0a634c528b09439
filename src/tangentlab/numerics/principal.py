"""Principal axes, from the Gram matrix of the samples or of the features, whichever is smaller."""

import numpy as np

from tangentlab.errors import InputError
from tangentlab.numerics.arrays import Array, unit_rows
from tangentlab.numerics.learned import Learned, Linear
from tangentlab.numerics.parallel import serial_blas, stack_blocks, sum_blocks

GRAM_RESOLVES = 1e-8  # below this share of the largest, an eigenvalue of a Gram matrix is unsure
EPSILON = np.finfo(float).eps


class Eigenpairs(Learned):
    """The non-zero eigenvalues of the smaller Gram matrix, descending, and leading vectors as rows.

    Unless it is `complete`, smaller eigenvalues exist that the Gram matrix could not resolve.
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


@serial_blas
def eigenpairs(samples: Array, pca: float | None) -> Eigenpairs:
    """Decompose the centred samples, far enough for `pca`."""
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
        raise InputError("all training samples are the same. Check the data and its columns.")
    return Eigenpairs(singular[:rank] ** 2, vectors[:rank], complete=True)


def principal_axes(samples: Array, found: Eigenpairs, size: int) -> Linear:
    """The first `size` axes, with the variance along each."""
    mean = samples.mean(axis=0)
    axes = found.vectors[:size]
    if samples.shape[1] > len(samples):
        columns = stack_blocks(
            lambda part: (samples[:, part] - mean[part]).T @ found.vectors[:size].T,
            samples.shape[1],
            len(samples),
            min_rows=128,
        )
        axes = unit_rows(np.ascontiguousarray(columns.T))
    return Linear(mean, fix_signs(axes), found.values[:size] / (len(samples) - 1))
