"""What LPP and NPE have in common: their settings, their neighbourhoods and their last step."""

from collections.abc import Callable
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
from tangentlab.numerics import Array, Ints, Linear, members_of
from tangentlab.numerics.eigenproblem import directions, unit_directions, whitener
from tangentlab.numerics.neighbours import nearest_others

# Some samples, and the nearest others of each: (n,) and (n, k).
Neighbourhoods = list[tuple[Ints, Ints]]
Scatters = Callable[[Array, Neighbourhoods], tuple[Array, Array]]


def grid(shape: Shape, given: Grid) -> Grid:
    defaults: Grid = {
        "supervised": [False],
        "orthogonal": [False],
        "unit_length": [True],
        "metric": METRICS[::-1],
    }
    sizes = graph_grid(shape, given)
    # Unlike a patch, a graph can be very sparse whatever the dimension, and is often best so.
    sparse = [] if "n_neighbors" in given else [2]
    sizes["n_neighbors"] = list(dict.fromkeys(sizes["n_neighbors"] + sparse))
    return defaults | sizes


def check(
    shape: Shape, pca: float | None, n_neighbors: int, n_components: int, supervised: bool, **_: Any
) -> None:
    check_dimension(shape, n_components, pca)
    if supervised and max(shape.class_sizes, default=0) < 2:
        raise InputError("supervised needs a class with two samples. Use supervised: false.")
    if not supervised:
        check_at_most(
            "n_neighbors", n_neighbors, shape.n_samples - 1, f"n_samples={shape.n_samples}"
        )


def within_classes(training: Training, k: int) -> Neighbourhoods:
    """Neighbours from a sample's own class. A small class has fewer, and a lone sample none."""
    by_count: dict[int, Neighbourhoods] = {}
    for members in members_of(training.classes + 1)[1:]:
        if count := min(k, len(members) - 1):
            found = nearest_others(training.samples[members], count)
            by_count.setdefault(count, []).append((members, members[found]))
    return [
        (np.concatenate([rows for rows, _ in classes]), np.vstack([found for _, found in classes]))
        for classes in by_count.values()
    ]


def project(
    training: Training,
    scatters: Scatters,
    n_neighbors: int,
    n_components: int,
    supervised: bool,
    orthogonal: bool,
    unit_length: bool,
) -> Linear:
    """Minimise the first of `scatters` against the second. One solution serves every d."""
    check_rank(training, n_components)
    largest = training.wanted("n_components", n_components)[-1]
    found = training.shared(_solve, scatters, n_neighbors, supervised, orthogonal, largest)
    return unit_directions(found.head(n_components)) if unit_length else found.head(n_components)


def _solve(
    training: Training, scatters: Scatters, k: int, supervised: bool, orthogonal: bool, count: int
) -> Linear:
    if supervised:
        neighbourhoods = within_classes(training, k)
        if not neighbourhoods:
            raise InputError("supervised needs a class with two samples. Use supervised: false.")
    else:
        neighbourhoods = [(np.arange(len(training.samples)), training.neighbours(k))]
    objective, constraint = scatters(training.samples, neighbourhoods)
    return directions(objective, whitener(constraint), count, orthogonal)
