"""Discriminant LLTSA: the class means far apart, and each class's own tangent spaces aligned.

It maximises aᵀ S_b a / aᵀ (S_w + alignment · XᵀBX + ridge · I) a. B is LLTSA's alignment matrix
over patches that stay inside a class, with XᵀBX scaled to the trace of S_w.
"""

from typing import Any

import numpy as np

from tangentlab.errors import InputError
from tangentlab.fitting import Grid, Shape, Training
from tangentlab.methods.alignment.scatters import alignment_scatters
from tangentlab.methods.discriminant import fisher
from tangentlab.methods.graph.edges import within_classes
from tangentlab.numerics import Array, Linear

memory = fisher.memory


def grid(shape: Shape, given: Grid) -> Grid:
    tangents = given.get("n_tangents", [1])
    return fisher.matching_grid(shape) | {
        "n_neighbors": [max(tangents) + 2],
        "n_tangents": tangents,
        "alignment": [1.0],
        "ridge": [0.3, 0.1, 1.0],
        "orthogonal": [False],
    }


def check(shape: Shape, n_neighbors: int, n_tangents: int, n_components: int, **_: Any) -> None:
    fisher.check(shape, n_components)
    if n_neighbors < n_tangents + 2:
        raise InputError(
            f"n_neighbors={n_neighbors} is too small for n_tangents={n_tangents}.\n"
            f"Use n_neighbors of at least {n_tangents + 2}."
        )


def fit(training: Training, n_components: int, **settings: Any) -> Linear:
    return training.shared(_discriminants, *sorted(settings.items())).head(n_components)


def _discriminants(training: Training, *items: tuple[str, Any]) -> Linear:
    settings, scatters = dict(items), training.shared(fisher.class_scatters)
    ignored = scatters.within
    if settings["alignment"]:
        local = (scatters.reduced or training).shared(
            _alignment, settings["n_neighbors"], settings["n_tangents"]
        )
        if np.trace(local) > 1e-12 * np.trace(ignored):
            ignored = ignored + settings["alignment"] * np.trace(ignored) / np.trace(local) * local
    return fisher.discriminants(scatters, ignored, settings["ridge"], settings["orthogonal"])


def _alignment(training: Training, n_neighbors: int, n_tangents: int) -> Array:
    """XᵀBX. A class too small for a patch that is not flat adds nothing."""
    size = training.samples.shape[1]
    scatter = np.zeros((size, size))
    for rows, found in within_classes(training, n_neighbors - 1):
        if found.shape[1] > n_tangents and size > n_tangents:
            members = np.column_stack([rows, found])
            scatter += alignment_scatters(training, members, (n_tangents,))[0]
    return scatter
