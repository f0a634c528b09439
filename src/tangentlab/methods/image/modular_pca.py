"""Modular PCA: one basis for all sub-images (Gottumukkal and Asari 2004)."""

from typing import Any

import numpy as np

from tangentlab.fitting import Grid, Recogniser, Shape, Training, check_at_most, class_means, within
from tangentlab.methods.image import images
from tangentlab.numerics import Array, Classifier, Embedding, Linear, stack_blocks


def grid(shape: Shape, given: Grid) -> Grid:
    if shape.image is None:
        return {"blocks": [1], "n_components": [1]}
    needed = min(given.get("n_components", [1]))
    roomy = [n for n in (4, 8, 2) if 2 * n <= min(shape.image) and _rank(shape, n) >= needed]
    blocks = given.get("blocks", roomy or [1])
    most = max(_rank(shape, blocks[0]), 1)
    return {"blocks": blocks, "n_components": within([20, 2, 5, 10, 40], 1, most)}


def _pixels(shape: Shape, blocks: int) -> int:
    height, width = shape.image or (0, 0)
    return (height // blocks) * (width // blocks)


def _rank(shape: Shape, blocks: int) -> int:
    return min(_pixels(shape, blocks), shape.n_samples * blocks**2 - 1)


def check(shape: Shape, blocks: int, n_components: int, **_: Any) -> None:
    images.divided(shape, "blocks", blocks)
    reason = f"sub-images of {_pixels(shape, blocks)} pixels at blocks={blocks}"
    check_at_most("n_components", n_components, _rank(shape, blocks), reason)


def memory(shape: Shape, blocks: int, **_: Any) -> float:
    return 16.0 * shape.n_samples * shape.n_features + 32.0 * _rank(shape, blocks) ** 2


def sub_images(samples: Array, height: int, blocks: int) -> Array:
    """Each image's blocks × blocks parts, as rows: (n_samples · blocks², pixels in a part)."""
    width = samples.shape[1] // height
    tall, wide = height // blocks, width // blocks
    inner = images.middle(samples.reshape(-1, height, width), tall * blocks, wide * blocks)
    return inner.reshape(-1, blocks, tall, blocks, wide).swapaxes(2, 3).reshape(-1, tall * wide)


class Modules(Embedding):
    """The weights of each sub-image in turn."""

    height: int
    blocks: int
    basis: Linear

    def transform(self, samples: Array) -> Array:
        weights = self.basis.transform(sub_images(samples, self.height, self.blocks))
        return weights.reshape(len(samples), self.blocks**2 * weights.shape[1])


class NearestMean(Classifier):
    """The mean absolute difference from each class's mean."""

    means: Array

    def distances(self, samples: Array) -> Array:
        return stack_blocks(
            lambda rows: np.abs(samples[rows, None] - self.means).mean(axis=2),
            len(samples),
            self.means.size,
        )


def fit(training: Training, blocks: int, n_components: int) -> Recogniser:
    height, _ = images.size_of(training.shape)
    largest = training.wanted("n_components", n_components)[-1]
    basis = training.shared(_basis, height, blocks, largest).head(n_components)
    modules = Modules(height, blocks, basis)
    if training.labels is None:
        return Recogniser((modules,))
    means = modules.transform(training.shared(_mean_images))
    return Recogniser((modules,), NearestMean(means))


def _basis(training: Training, height: int, blocks: int, n_components: int) -> Linear:
    return Training(sub_images(training.samples, height, blocks)).principal(n_components)


def _mean_images(training: Training) -> Array:
    return class_means(*training.gallery(training.samples))
