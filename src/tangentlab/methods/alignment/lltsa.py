"""Linear local tangent space alignment (Zhang, Yang, Zhao and Ge 2007)."""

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
from tangentlab.methods.alignment.patches import patch_members
from tangentlab.methods.alignment.scatters import alignment_scatters
from tangentlab.numerics import Array, Linear, gram, squared_lengths
from tangentlab.numerics.eigenproblem import directions, unit_directions, whitener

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
    if n_components < len(scatter) and scatter.diagonal() @ squared_lengths(whiten.T) < 1e-18:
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


def _scatters(
    training: Training, n_neighbors: int, include_self: bool, dimensions: tuple[int, ...]
) -> Array:
    members = patch_members(training, n_neighbors, include_self)
    count = max(FEW_PATCHES // 4, len(members) * OVERLAP // n_neighbors)
    if not training.rough or len(members) <= max(count, FEW_PATCHES):
        return alignment_scatters(training, members, dimensions)
    some = np.random.default_rng(0).choice(members, count, replace=False)
    return alignment_scatters(training, some, dimensions) * len(members) / count
