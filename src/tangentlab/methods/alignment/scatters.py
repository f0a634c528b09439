"""What the patches' tangent spaces leave unexplained, as a scatter matrix of the features."""

from itertools import pairwise
from typing import Any

import numpy as np

from tangentlab.fitting.training import FEW, Training
from tangentlab.methods.alignment import squaring
from tangentlab.methods.alignment.patches import centred_patches, grams_of
from tangentlab.numerics import Array, Ints, gram, squared_lengths, sum_blocks
from tangentlab.numerics.assembly import Assembly
from tangentlab.numerics.distances import CANCELLED

TIED = 1e-8


def alignment_scatters(training: Training, members: Ints, dimensions: tuple[int, ...]) -> Array:
    """XᵀBX of the LLTSA paper's eq. 9, for each d.

    members: (n_patches, k), rows of the samples. dimensions: ascending.
    Returns (len(dimensions), n_features, n_features).
    """
    samples = training.samples
    are_few = len(samples) ** 2 <= FEW * len(members)
    if are_few and len(dimensions) == 1 and squaring.suits(members.shape[1], samples.shape[1]):
        scatter, rest = _through_matrix(training, members, *dimensions)
        return scatter + _by_patches(samples, rest, dimensions) if len(rest) else scatter[None]
    return _by_patches(samples, members, dimensions)


def _through_matrix(training: Training, members: Ints, d: int) -> tuple[Array, Ints]:
    """XᵀBX as the paper writes it, with the distances worked out once for all patches.

    Also the patches that it leaves out, as they are too flat for that, or have a tie.
    """
    samples, squares, n_samples = training.samples, training.squares, len(training.samples)
    found = np.empty(len(members), bool)
    floors = CANCELLED * squared_lengths(samples)[members].max(axis=1)

    def blocks(which: Ints) -> Array:
        grams = -0.5 * squares.take(members[which, :, None] * n_samples + members[which, None])
        result, found[which] = squaring.alignment_blocks(grams, d, floors[which])
        return result

    matrix = Assembly(members, blocks).dense(n_samples)

    def product(rows: slice) -> Array:
        return samples[rows].T @ (matrix[rows] @ samples)

    return sum_blocks(product, n_samples, 2 * n_samples, min_rows=300), members[~found]


def _by_patches(samples: Array, members: Ints, dimensions: tuple[int, ...]) -> Array:
    size = min(members.shape[1], samples.shape[1])
    # Axes count from the weakest, and dimension d leaves the first size − d unexplained.
    edges = [0, *(size - d for d in reversed(dimensions))]

    def block(rows: slice) -> Array:
        """The scatter of the axes between each two edges."""
        patches, _ = centred_patches(samples, members[rows])
        squares, axes = minor_axes(patches, edges[-1])
        tied = _tied(squares, edges[1:])
        axes[tied] = 0
        bands = (axes[:, low:high].reshape(-1, samples.shape[1]) for low, high in pairwise(edges))
        scatters = np.stack([band.T @ band for band in bands])
        if tied.any():
            scatters += np.diff(_shared_evenly(patches[tied], edges[1:]), axis=0, prepend=0)
        return scatters

    row_values = members.shape[1] * max(samples.shape[1], 20)
    # A block's rows should outnumber the features, or adding up its result is most of the work.
    least = max(16, 2 * samples.shape[1] * len(dimensions) // members.shape[1])
    return np.cumsum(sum_blocks(block, len(members), row_values, least), axis=0)[::-1]


def minor_axes(patches: Array, count: int) -> tuple[Array, Array]:
    """Each patch's squared singular values, ascending, and its weakest axes at those lengths.

    patches: (n_patches, k, n_features), each centred. The axes are (n_patches, count, n_features).
    """
    if patches.shape[1] <= patches.shape[2]:
        squares, left = np.linalg.eigh(grams_of(patches))
        return squares, left[:, :, :count].mT @ patches
    squares, right = np.linalg.eigh(patches.mT @ patches)
    return squares, right[:, :, :count].mT * np.sqrt(np.maximum(squares[:, :count, None], 0))


def _tied(squares: Array, counts: list[int]) -> Any:
    """The patches whose tangent space is open, as an axis inside it is as long as one outside."""
    inner = np.array([count for count in counts if 0 < count < squares.shape[1]], dtype=np.intp)
    inside, outside = squares[:, inner], squares[:, inner - 1]
    return ((inside - outside < TIED * inside) & (inside > TIED * squares[:, -1:])).any(axis=1)


def _shared_evenly(patches: Array, counts: list[int]) -> Array:
    """The scatter of each count of weakest axes, where axes of one length count alike."""
    squares, axes = minor_axes(patches, min(patches.shape[1:]))
    alike = np.abs(squares[:, :, None] - squares[:, None]) <= TIED * np.abs(squares[:, :, None])
    shares = (alike[:, :, :count].sum(axis=2) / alike.sum(axis=2) for count in counts)
    return np.stack([gram(np.vstack(axes * np.sqrt(share)[:, :, None])) for share in shares])
