"""Local tangent space alignment (Zhang and Zha 2004), with interpolation for new samples."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

import numpy as np

from tangentlab.fitting import METRICS, Grid, Shape, Training, check_rank, graph_grid
from tangentlab.methods.alignment import lltsa, squaring
from tangentlab.methods.alignment.patches import centred_patches, grams_of, patch_members
from tangentlab.numerics import (
    Array,
    Embedding,
    Ints,
    Learned,
    spectral,
    squared_lengths,
    stack_blocks,
)
from tangentlab.numerics.assembly import Assembly
from tangentlab.numerics.neighbours import nearest

FLAT = 1e-13  # below this share of a patch's largest variance, a direction is only rounding
SAME = 1e-20  # and at this share of the data's variance, so is a squared distance

check = lltsa.check


def grid(shape: Shape, given: Grid) -> Grid:
    return graph_grid(shape, given) | {"include_self": [True], "metric": METRICS[::-1]}


def memory(shape: Shape, n_neighbors: int, n_components: int, **_: Any) -> float:
    tangents = 8.0 * shape.n_samples * n_neighbors * max(n_components, 2 * squaring.SIZES[-1])
    return tangents + spectral.memory(shape.n_samples, shape.n_features, n_neighbors, n_components)


def tangent_vectors(patches: Array, count: int, rounding: float) -> Array:
    """The V of each patch: its leading singular vectors over the members, strongest first.

    patches: (n_patches, k, n_features), each centred. Returns (n_patches, count, k). A direction
    in which the patch varies only by `rounding` gets zeros, as the pseudo-inverse of Θ has it.
    """
    wide = patches.shape[1] <= patches.shape[2]
    squares, vectors = np.linalg.eigh(grams_of(patches) if wide else patches.mT @ patches)
    squares, rows = squares[:, ::-1][:, :count], vectors.mT[:, ::-1][:, :count]
    if not wide:
        rows = np.ascontiguousarray(rows) @ patches.mT
    rows = rows - rows.mean(axis=2, keepdims=True)
    if not wide:  # the product has left weak directions less than orthogonal
        rows = np.linalg.qr(rows.mT)[0].mT
    real = squares > FLAT * squares[:, :1] + rounding
    return np.ascontiguousarray(rows * real[:, :, None])


def _blocks_of(tangents: Array, which: Ints | slice = slice(None)) -> Array:
    """W Wᵀ of the LLTSA paper's eq. 11, which is H − V Vᵀ."""
    k, some = tangents.shape[2], tangents[which]
    return np.eye(k) - 1 / k - some.mT @ some


class Patches(Learned):
    """Each sample's patch. Tangent spaces, `depth` deep, are too large to store with a model.

    rounding: the squared distance up to which two samples are the same.
    """

    samples: Array
    members: Ints
    depth: int
    rounding: float

    @property
    def values_each(self) -> int:
        return self.members.shape[1] * self.samples.shape[1]

    def centred(self, which: Ints | slice) -> tuple[Array, Array]:
        return centred_patches(self.samples, self.members[which])

    @cached_property
    def tangents(self) -> Array:
        return stack_blocks(
            lambda rows: tangent_vectors(self.centred(rows)[0], self.depth, self.rounding),
            len(self.members),
            self.values_each,
        )

    @cached_property
    def pieces(self) -> Ints:
        return spectral.pieces_of(self.members)

    def weights(self, which: Ints, queries: Array, n_components: int) -> Array:
        """(n, k) weights of the members whose coordinates sum to ȳ + L Qᵀ(x − x̄)."""
        patches, means = self.centred(which)
        if "tangents" in vars(self):
            tangents = self.tangents[which, :n_components]
        else:
            tangents = tangent_vectors(patches, n_components, self.rounding)
        axes = tangents @ patches  # the columns of Q, each times its singular value
        squares = squared_lengths(axes)
        along = (axes @ (queries - means)[:, :, None])[:, :, 0] / np.where(squares, squares, 1)
        return (along[:, None] @ tangents)[:, 0] + 1 / self.members.shape[1]


class Charts(Embedding):
    """A training sample has its coordinates. Any other goes through its nearest one's patch."""

    patches: Patches
    coordinates: Array

    def transform(self, samples: Array) -> Array:
        known, members = self.patches.samples, self.patches.members
        if np.array_equal(samples, known):
            return self.coordinates[_first_copies(known)]
        closest = nearest(known, samples, 1)[:, 0]
        result = self.coordinates[closest]
        gaps = squared_lengths(samples - known[closest])
        new = np.flatnonzero(gaps > self.patches.rounding)

        def interpolated(part: slice) -> Array:
            which = closest[new[part]]
            weights = self.patches.weights(which, samples[new[part]], result.shape[1])
            return (weights[:, None] @ self.coordinates[members[which]])[:, 0]

        if len(new):
            result[new] = stack_blocks(interpolated, len(new), self.patches.values_each)
        return result


def _first_copies(samples: Array) -> Ints:
    """What a search would find as each sample's nearest: itself, or its first duplicate."""
    rows = np.ascontiguousarray(samples + 0.0)  # adding zero turns −0 into 0
    as_bytes = rows.view(f"V{rows[0].nbytes}").ravel()
    _, first, copies = np.unique(as_bytes, return_index=True, return_inverse=True)
    return first[copies]


def fit(training: Training, n_neighbors: int, n_components: int, include_self: bool) -> Charts:
    """The lowest eigenvectors of the alignment matrix B, on samples in PCA coordinates."""
    check_rank(training, n_components)
    most = min(n_neighbors - 2, training.samples.shape[1])
    wanted = [d for d in training.wanted("n_components", n_components) if d <= most]
    patches = training.shared(_patches, n_neighbors, include_self, wanted[-1])
    blocks: Callable[[Ints], Array]
    if len(wanted) == 1 and squaring.suits(n_neighbors, training.samples.shape[1]):
        blocks = _blocks_by_squaring(patches).__getitem__
    else:
        blocks = partial(_blocks_of, patches.tangents[:, :n_components])
    matrix = Assembly(patches.members, blocks)
    return Charts(patches, spectral.lowest_eigenvectors(matrix, patches.pieces, n_components))


def _blocks_by_squaring(patches: Patches) -> Array:
    k, d, rounding = patches.members.shape[1], patches.depth, patches.rounding

    def gram(rows: slice) -> Array:
        return grams_of(patches.centred(rows)[0])

    def square(rows: slice) -> Array:
        blocks, found = squaring.alignment_blocks(grams[rows], d, k * rounding)
        rest, _ = patches.centred(rows.start + np.flatnonzero(~found))
        blocks[~found] = _blocks_of(tangent_vectors(rest, d, rounding))
        return blocks

    grams = stack_blocks(gram, len(patches.members), patches.values_each)
    return stack_blocks(square, len(grams), k * k)


def _patches(training: Training, n_neighbors: int, include_self: bool, depth: int) -> Patches:
    members = patch_members(training, n_neighbors, include_self)
    rounding = SAME * float(training.samples.var(axis=0).sum())
    return Patches(training.samples, members, depth, rounding)
