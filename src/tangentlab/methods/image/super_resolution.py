"""Recognition of small images by a nonlinear map between coherent features (Huang and He 2011)."""

from typing import Any

import numpy as np

from tangentlab.fitting import Grid, Nearest, Recogniser, Shape, Training, check_at_most, within
from tangentlab.methods.image import images
from tangentlab.numerics import Array, Embedding, Linear, kernels
from tangentlab.numerics.kernels import Centres

FACTOR = 4


def grid(shape: Shape, given: Grid) -> Grid:
    """The default factor leaves at least four pixels on a side, and room for `n_components`."""
    side, needed = min(shape.image or (1, 1)), max(given.get("n_components", [1]))
    roomy = [n for n in range(FACTOR, 1, -1) if 4 * n <= side and _rank(shape, n) >= needed]
    factors = given.get("factor", roomy[:1] or [1])
    return {
        "factor": factors,
        "n_components": within([30, 10, 20, 40, 60], 1, max(_rank(shape, factors[0]), 1)),
        "gamma": [0.3, 1.0],
        "ridge": [1e-3],
    }


def _rank(shape: Shape, factor: int) -> int:
    height, width = shape.image or (0, 0)
    return min((height // factor) * (width // factor), shape.n_samples - 1)


def check(shape: Shape, factor: int, n_components: int, **_: Any) -> None:
    size = images.divided(shape, "factor", factor)
    reason = f"{shape.n_samples} images of {size[0] // factor}x{size[1] // factor}"
    check_at_most("n_components", n_components, _rank(shape, factor), reason)


def memory(shape: Shape, n_components: int, **_: Any) -> float:
    return kernels.memory(shape.n_samples, n_components)


class Shrink(Embedding):
    """The mean of each square of factor × factor pixels."""

    height: int
    factor: int

    def transform(self, samples: Array) -> Array:
        width, factor = samples.shape[1] // self.height, self.factor
        down, across = self.height // factor, width // factor
        inner = images.middle(
            samples.reshape(-1, self.height, width), down * factor, across * factor
        )
        strips = inner.reshape(-1, down, factor, across * factor).mean(axis=2)
        return strips.reshape(-1, down * across, factor).mean(axis=2)


def fit(
    training: Training, factor: int, n_components: int, gamma: float, ridge: float
) -> Recogniser:
    """A sample is shrunk, and its features then matched with those of the full-size gallery."""
    largest = training.wanted("n_components", n_components)[-1]
    _, high = training.shared(_whitened, largest)
    shrink, axes, low = training.shared(_shrunk, factor, largest)
    size = min(n_components, low.shape[1], high.shape[1])
    low, high = low[:, :size], high[:, :size]

    # Between whitened features, the canonical directions are singular vectors.
    to_low, _, to_high = np.linalg.svd(low.T @ high)
    coherent = Linear(axes.mean, to_low.T @ axes.components[:size])
    gallery = high @ to_high.T
    steps = shrink, coherent, kernels.interpolant(Centres(low @ to_low), gallery, gamma, ridge)
    if training.labels is None:
        return Recogniser(steps)
    return Recogniser(steps, Nearest(*training.gallery(gallery), "euclidean"))


def _whitened(training: Training, n_components: int) -> tuple[Linear, Array]:
    """Principal axes scaled to unit variance, and the samples' coordinates on them."""
    axes = training.principal(n_components)
    assert axes.eigenvalues is not None
    scaled = Linear(axes.mean, axes.components / np.sqrt(axes.eigenvalues)[:, None])
    return scaled, scaled.transform(training.samples)


def _shrunk(training: Training, factor: int, n_components: int) -> tuple[Shrink, Linear, Array]:
    shrink = Shrink(images.size_of(training.shape)[0], factor)
    return shrink, *_whitened(Training(shrink.transform(training.samples)), n_components)
