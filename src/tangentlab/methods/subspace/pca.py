"""Principal component analysis: eigenfaces."""

from typing import Any

from tangentlab.fitting import METRICS, Grid, Shape, Training, check_dimension
from tangentlab.fitting.grids import LARGEST_DEFAULT_PCA, dimension_ladder
from tangentlab.numerics import Linear


def grid(shape: Shape, given: Grid) -> Grid:
    dimensions = dimension_ladder(min(shape.rank, LARGEST_DEFAULT_PCA))
    return {"n_components": dimensions, "metric": METRICS}


def check(shape: Shape, n_components: int, **_: Any) -> None:
    check_dimension(shape, n_components)


def fit(training: Training, n_components: int) -> Linear:
    """An inner fold may vary in fewer directions than `n_components`; it then keeps them all."""
    largest = training.wanted("n_components", n_components)[-1]
    return training.shared(Training.principal, largest).head(n_components)
