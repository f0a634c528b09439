"""Linear local tangent space alignment (Zhang, Yang, Zhao and Ge 2007)."""

from itertools import pairwise
from typing import Any

import numpy as np

from tangentlab.errors import InputError
from tangentlab.fitting import (
    METRICS,
    Grid,
    Shape,
    Training,
    check_at_most,
    check_dimension,
    check_rank,
    graph_grid,
)
from tangentlab.numerics import Array, Ints, Linear, gram, sum_blocks
from tangentlab.numerics.eigenproblem import directions, unit_directions, whitener

TIED = 1e-8
OVERLAP = 10  # a rough fit has each sample in about this many patches
FEW_PATCHES = 200  # but it takes all of so few


def grid(shape: Shape, given: Grid) -> Grid:
    return graph_grid(shape, given) | {
        "include_self": [True],
        "ridge": [0.0],
        "orthogonal": [False],
        "unit_length": [False],
        "metric": METRICS[::-1],
    }


def check(
    shape: Shape,
    pca: float | None,
    n_neighbors: int,
    n_components: int,
    include_self: bool,
    **_: Any,
) -> None:
    check_dimension(shape, n_components, pca)
    if n_neighbors < n_components + 2:
        fewer = f", or n_components of at most {n_neighbors - 2}" if n_neighbors > 2 else ""
        raise InputError(
            f"n_neighbors={n_neighbors} is too small for n_components={n_components}.\n"
            f"Use n_neighbors of at least {n_components + 2}{fewer}."
        )
    most = shape.n_samples - (not include_self)
    check_at_most("n_neighbors", n_neighbors, most, f"n_samples={shape.n_samples}")


def fit(
    training: Training,
    n_neighbors: int,
    n_components: int,
    include_self: bool,
    ridge: float,
    orthogonal: bool,
    unit_length: bool,
) -> Linear:
    """Steps 2 to 5 of the paper, on samples that are in PCA coordinates."""
    check_rank(training, n_components)
    most = min(n_neighbors - 2, training.samples.shape[1])
    dimensions = tuple(d for d in training.wanted("n_components", n_components) if d <= most)
    scatters = training.shared(_scatters, n_neighbors, include_self, dimensions)
    scatter = scatters[dimensions.index(n_components)]
    whiten, added = training.shared(_constraint, ridge)
    if n_components < len(scatter) and np.vdot(whiten @ scatter, whiten) < 1e-18:
        raise InputError(
            f"every patch of n_neighbors={n_neighbors} samples is flat in {n_components} "
            "dimensions, so any projection would do. Remove duplicate samples, or use a larger "
            "n_neighbors."
        )
    # The ridge is variance that no tangent space explains, and a sample lies in k patches.
    found = directions(scatter + n_neighbors * added, whiten, n_components, orthogonal)
    return unit_directions(found) if unit_length else found


def _constraint(training: Training, ridge: float) -> tuple[Array, Array]:
    """The whitener of XᵀHX with its ridge, and the ridge as a matrix."""
    total = gram(training.samples)
    added = ridge * np.trace(total) / len(total) * np.eye(len(total))
    return whitener(total + added), added


def patch_members(training: Training, n_neighbors: int, include_self: bool) -> Ints:
    """The samples of each patch: (n_samples, n_neighbors)."""
    others = training.neighbours(n_neighbors - include_self)
    return np.column_stack([np.arange(len(others)), others]) if include_self else others


def _scatters(
    training: Training, n_neighbors: int, include_self: bool, dimensions: tuple[int, ...]
) -> Array:
    members = patch_members(training, n_neighbors, include_self)
    count = max(FEW_PATCHES // 4, len(members) * OVERLAP // n_neighbors)
    if not training.rough or len(members) <= max(count, FEW_PATCHES):
        return alignment_scatters(training.samples, members, dimensions)
    some = np.random.default_rng(0).choice(members, count, replace=False)
    return alignment_scatters(training.samples, some, dimensions) * len(members) / count


def alignment_scatters(samples: Array, members: Ints, dimensions: tuple[int, ...]) -> Array:
    """Sum what the patches' tangent spaces leave unexplained: XᵀBX of eq. 9, for each d.

    members: (n_patches, k), rows of `samples`. dimensions: ascending.
    Returns (len(dimensions), n_features, n_features).
    """
    size = min(members.shape[1], samples.shape[1])
    # Axes count from the weakest, and dimension d leaves the first size − d unexplained.
    edges = [0, *(size - d for d in reversed(dimensions))]

    averaging = np.full((1, members.shape[1]), 1 / members.shape[1])

    def block(rows: slice) -> Array:
        """The scatter of the axes between each two edges."""
        patches = samples.take(members[rows], axis=0)
        patches -= averaging @ patches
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
        squares, left = np.linalg.eigh(patches @ patches.mT)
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
