"""Linear discriminant analysis with the within-class scatter shrunk towards a sphere."""

from typing import Any

from tangentlab.catalogue.values import Grid
from tangentlab.fitting.training import Shape, Training
from tangentlab.methods.discriminant.fisher import (
    check_components,
    class_scatters,
    discriminants,
    matching_grid,
    memory,
)
from tangentlab.numerics.learned import Linear

__all__ = ["check", "fit", "grid", "memory"]


def grid(shape: Shape, given: Grid) -> Grid:
    defaults: Grid = {"shrinkage": [0.3, 0.03, 0.1, 0.7]}
    return defaults | matching_grid(shape) | given


def check(shape: Shape, n_components: int, **_: Any) -> None:
    check_components(shape, n_components)


def fit(training: Training, shrinkage: float, n_components: int) -> Linear:
    return training.shared(_discriminants, shrinkage).head(n_components)


def _discriminants(training: Training, shrinkage: float) -> Linear:
    scatters = training.shared(class_scatters)
    return discriminants(scatters, (1 - shrinkage) * scatters.within, shrinkage)
