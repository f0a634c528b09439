"""A trained model: preprocessing, projection and classifier."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tangentlab.catalogue.methods import METHODS
from tangentlab.catalogue.values import Settings
from tangentlab.data.read.new_samples import new_samples
from tangentlab.errors import InputError
from tangentlab.fitting import Recogniser
from tangentlab.model.calibration import Calibration
from tangentlab.numerics import Array
from tangentlab.prepare.recipe import Recipe
from tangentlab.progress import with_bar

BATCH = 256
UNCALIBRATED = (
    "These probabilities are uncalibrated: no sample was held out when the model was trained, or "
    "tangentlab 0.1.0 trained it. They rank the answers, but do not tell how often one is right."
)


@dataclass(frozen=True, eq=False)
class Model:
    """recipe: it knows what the training samples looked like, and makes `n_features` of each.

    Its methods take as `samples` an array, a list of images, a data frame, a path or a list of
    paths; and as `reading` the keys of a `datasets` entry, such as `eyes` or `sheet`.
    """

    method: str
    params: Settings
    classes: list[str]
    recipe: Recipe
    n_features: int
    recogniser: Recogniser
    calibration: Calibration = field(default_factory=Calibration)

    @property
    def rejection(self) -> str:
        """The answer for a sample of no known class: "unknown", unless that is a class's name."""
        answer = "unknown"
        while answer in self.classes:
            answer = f"({answer})"
        return answer

    def transform(self, samples: Any, **reading: Any) -> Array:
        """The samples' coordinates: (n_samples, n_components)."""
        batches = self.batches(samples, **reading)
        return np.concatenate([self.coordinates(features) for _, features in batches])

    def predict(self, samples: Any, **reading: Any) -> NDArray[np.str_]:
        """Each sample's class, or `rejection` where an open-set model rejects it."""
        batches = self.distances(samples, **reading)
        return np.concatenate([self.answer(distances) for _, distances in batches])

    def predict_proba(self, samples: Any, **reading: Any) -> Array:
        """Each of `classes`' probability, given that a sample is of one: (n_samples, n_classes)."""
        batches = self.distances(samples, **reading)
        return self.probabilities(np.concatenate([distances for _, distances in batches]))

    def probabilities(self, distances: Array) -> Array:
        if not self.calibration.held_out:
            warnings.warn(UNCALIBRATED, stacklevel=3)
        return self.calibration.probabilities(distances)

    def distances(self, samples: Any, **reading: Any) -> Iterator[tuple[list[str], Array]]:
        """Names, and how far each sample is from each class, a batch at a time."""
        if not self.classes:
            raise InputError("this model was trained without labels. Use transform, not predict.")
        for names, features in self.batches(samples, **reading):
            yield names, self.recogniser.distances(features)

    def batches(self, samples: Any, **reading: Any) -> Iterator[tuple[list[str], Array]]:
        """Names and features, a batch at a time. All input is checked before the first."""
        parts = new_samples(samples, self.recipe.kind, reading)
        steps = [(part, start) for part in parts for start in range(0, len(part.index), BATCH)]
        for part, start in with_bar(steps, len(steps), "batches"):
            rows = slice(start, start + BATCH)
            yield part.index.ids[rows], self.recipe.apply(part.samples[rows])

    def coordinates(self, features: Array) -> Array:
        method = self.params.get("method", self.method)
        if method in METHODS and not METHODS[method].projects:
            raise InputError(
                f"{method} classifies without projecting, so it gives no coordinates. "
                "Use predict, or a model such as lltsa."
            )
        return self.recogniser.transform(features)

    def answer(self, distances: Array) -> NDArray[np.str_]:
        return np.array([*self.classes, self.rejection])[self.recogniser.answer(distances)]
