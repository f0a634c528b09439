"""Kernel two-dimensional PCA: kernel PCA whose samples are the images' rows (Kong et al. 2005)."""

from typing import Any

import numpy as np

from tangentlab.fitting import Grid, Recogniser, Shape, Training, check_at_most, within
from tangentlab.methods.image import images
from tangentlab.numerics import Array, Embedding, kernels
from tangentlab.numerics.kernels import Centres, Radial

LANDMARKS = 500


def grid(shape: Shape, given: Grid) -> Grid:
    height, _ = shape.image or (1, 1)
    landmarks = given.get("landmarks", [max(LANDMARKS, 2 * max(given.get("n_components", [0])))])
    most = max(1, min(*landmarks, shape.n_samples * height) - 1)
    return {
        "landmarks": landmarks,
        "gamma": [1.0, 0.3],
        "n_components": within([10, 2, 5, 20], 1, most),
    }


def check(shape: Shape, n_components: int, landmarks: int, **_: Any) -> None:
    rows = min(landmarks, shape.n_samples * images.size_of(shape)[0])
    check_at_most("n_components", n_components, rows - 1, f"{rows} landmarks")


def memory(shape: Shape, n_components: int, landmarks: int, **_: Any) -> float:
    height, width = images.size_of(shape)
    rows = shape.n_samples * height
    return kernels.memory(min(landmarks, rows), width) + 24.0 * rows * n_components


class RowWise(Embedding):
    """One map for every row of an image. The result is given column after column."""

    row_map: Radial
    height: int

    def transform(self, samples: Array) -> Array:
        mapped = self.row_map.transform(samples.reshape(-1, samples.shape[1] // self.height))
        return mapped.reshape(len(samples), self.height, -1).mT.reshape(len(samples), -1)


def fit(training: Training, n_components: int, gamma: float, landmarks: int) -> Recogniser:
    largest = training.wanted("n_components", n_components)[-1]
    every, gallery = training.shared(_components, landmarks, gamma, largest)
    kept = min(n_components, len(every.row_map.offset))
    embedding = RowWise(every.row_map.head(kept), every.height)
    columns = gallery[:, : kept * every.height]
    return images.matched_by_columns(embedding, columns, training, kept)


def _components(
    training: Training, landmarks: int, gamma: float, n_components: int
) -> tuple[RowWise, Array]:
    """Rows are drawn at random, since an even stride could meet one line of every image."""
    height, width = images.size_of(training.shape)
    rows = training.samples.reshape(-1, width)
    chosen = np.sort(np.random.default_rng(0).permutation(len(rows))[:landmarks])
    every = RowWise(kernels.kernel_components(Centres(rows[chosen]), gamma, n_components), height)
    return every, every.transform(training.samples)
