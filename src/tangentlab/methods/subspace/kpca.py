"""Kernel principal component analysis with a Gaussian kernel (Schölkopf, Smola and Müller 1998)."""

from typing import Any

from tangentlab.fitting import METRICS, Grid, Shape, Training, check_at_most, within
from tangentlab.numerics import kernels
from tangentlab.numerics.kernels import Centres, Radial


def grid(shape: Shape, given: Grid) -> Grid:
    return {
        "gamma": [1.0, 0.3, 0.1],
        "n_components": within([100, 200, 50, 20, 10], 1, max(shape.n_samples - 1, 1)),
        "metric": METRICS,
    }


def check(shape: Shape, n_components: int, **_: Any) -> None:
    check_at_most("n_components", n_components, shape.n_samples - 1, f"n_samples={shape.n_samples}")


def memory(shape: Shape, **_: Any) -> float:
    return kernels.memory(shape.n_samples, shape.n_features)


def fit(training: Training, n_components: int, gamma: float) -> Radial:
    """An inner fold may have fewer components than `n_components`; it then keeps them all."""
    largest = training.wanted("n_components", n_components)[-1]
    return training.shared(_components, gamma, largest).head(n_components)


def _components(training: Training, gamma: float, n_components: int) -> Radial:
    return kernels.kernel_components(training.of_samples(Centres), gamma, n_components)
