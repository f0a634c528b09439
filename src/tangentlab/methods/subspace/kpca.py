"""Kernel principal component analysis with a Gaussian kernel (Schölkopf, Smola and Müller 1998)."""

from typing import Any

from tangentlab.catalogue.values import Grid
from tangentlab.errors import InputError
from tangentlab.fitting.grids import within
from tangentlab.fitting.matching import METRICS
from tangentlab.fitting.training import Shape, Training
from tangentlab.numerics import kernels
from tangentlab.numerics.kernels import Centres, Radial


def grid(shape: Shape, given: Grid) -> Grid:
    defaults: Grid = {
        "gamma": [1.0, 0.3, 0.1],
        "n_components": within([100, 200, 50, 20, 10], 1, max(shape.n_samples - 1, 1)),
        "metric": METRICS,
    }
    return defaults | given


def check(shape: Shape, n_components: int, **_: Any) -> None:
    if n_components >= shape.n_samples:
        raise InputError(
            f"n_components={n_components} is too large for n_samples={shape.n_samples}. "
            f"Use n_components of at most {shape.n_samples - 1}."
        )


def memory(shape: Shape, **_: Any) -> float:
    return kernels.memory(shape.n_samples, shape.n_features)


def fit(training: Training, n_components: int, gamma: float) -> Radial:
    """An inner fold may have fewer components than `n_components`; it then keeps them all."""
    largest = training.wanted("n_components", n_components)[-1]
    return training.shared(_components, gamma, largest).head(n_components)


def _components(training: Training, gamma: float, n_components: int) -> Radial:
    return kernels.kernel_components(training.of_samples(Centres), gamma, n_components)
