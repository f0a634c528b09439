"""What fitting leaves behind.

Each is a frozen dataclass of arrays, plain values and others of its kind, which
`tangentlab.model.parts` writes field by field. The fields' names are thus part of the model format.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import dataclass_transform

import numpy as np

from tangentlab.numerics.arrays import Array
from tangentlab.numerics.parallel import stack_blocks


@dataclass_transform(frozen_default=True, eq_default=False)
class Learned:
    """Anything that a model file may hold."""

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True, eq=False)(cls)


class Embedding(Learned, ABC):
    @abstractmethod
    def transform(self, samples: Array) -> Array:
        """Returns (n_samples, n_components)."""


class Classifier(Learned, ABC):
    @abstractmethod
    def distances(self, samples: Array) -> Array:
        """How far each sample is from each class: (n_samples, n_classes)."""


class Linear(Embedding):
    """y = components (x − mean). `eigenvalues` are those of the problem that gave the rows."""

    mean: Array
    components: Array
    eigenvalues: Array | None = None

    def transform(self, samples: Array) -> Array:
        return stack_blocks(
            lambda rows: (samples[rows] - self.mean) @ self.components.T,
            len(samples),
            2 * (samples.shape[1] + len(self.components)),
            min_rows=128,
        )

    def head(self, n_components: int) -> "Linear":
        """The same map, cut to its first components."""
        eigenvalues = None if self.eigenvalues is None else self.eigenvalues[:n_components]
        return Linear(self.mean, self.components[:n_components], eigenvalues)

    def is_head_of(self, other: "Linear") -> bool:
        start = other.components[: len(self.components)]
        return self.mean is other.mean and np.array_equal(self.components, start)
