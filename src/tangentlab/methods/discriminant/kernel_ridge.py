"""Ridge regression of the class indicators with a kernel: a least-squares SVM."""

from dataclasses import replace
from typing import Any

import numpy as np

from tangentlab.fitting import Grid, Shape, Training, check_classes
from tangentlab.numerics import Array, Classifier, kernels, squared_lengths

CENTRES = {"gaussian": kernels.Centres, "l1": kernels.L1Centres, "l1_ranked": kernels.RankedCentres}


def grid(shape: Shape, given: Grid) -> Grid:
    return {"gamma": [1.0, 0.25, 3.0], "ridge": [0.1, 1.0, 0.01]}


def check(shape: Shape, **_: Any) -> None:
    check_classes(shape)


def memory(shape: Shape, **_: Any) -> float:
    return kernels.memory(shape.n_samples, shape.n_features)


class Indicators(Classifier):
    """A class is as far as the regression's output is from that class's indicator vector."""

    regression: kernels.Radial

    def distances(self, samples: Array) -> Array:
        outputs = self.regression.transform(samples)
        return np.sqrt(np.maximum(squared_lengths(outputs)[:, None] - 2 * outputs + 1, 0))


def fit(
    training: Training,
    gamma: float,
    ridge: float,
    kernel: str = "gaussian",
    balanced: bool = False,
    equal_priors: bool = False,
) -> Indicators:
    """The constant term is each class's share. With `equal_priors`, what rises most above its
    share wins.
    """
    indicators = np.eye(training.shape.n_classes)[training.classes]
    sizes = indicators.sum(axis=0)
    importance = (sizes.mean() / sizes)[training.classes] if balanced else None
    centres = training.of_samples(CENTRES[kernel])
    regression = kernels.interpolant(centres, indicators, gamma, ridge, importance)
    if equal_priors:
        regression = replace(regression, offset=np.full(len(sizes), 1 / len(sizes)))
    return Indicators(regression)
