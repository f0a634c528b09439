"""A trained model: preprocessing, projection and classifier."""

import math
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tangentlab.catalogue.methods import METHODS
from tangentlab.catalogue.values import Settings
from tangentlab.data.dataset import Dataset, Index, Samples
from tangentlab.data.kinds.signals import START, Signals
from tangentlab.data.read.new_samples import new_samples, new_windows
from tangentlab.errors import InputError
from tangentlab.fitting import Recogniser
from tangentlab.fitting.recogniser import margins
from tangentlab.model.calibration import Calibration
from tangentlab.numerics import Array
from tangentlab.prepare.recipe import Recipe
from tangentlab.progress import with_bar

BATCH = 256
UNCALIBRATED = (
    "These probabilities are uncalibrated: no sample was held out when the model was trained, or "
    "tangentlab 0.1.0 trained it. They rank the answers, but do not tell how often one is right."
)


class Verdicts(NamedTuple):
    """margins: how much nearer the answer is than the next class. probabilities: of `classes`,
    worked out when called.
    """

    names: list[str]
    answers: NDArray[np.str_]
    margins: Array
    probabilities: Callable[[], Array]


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

    def predict(self, samples: Any, windows: bool = False, **reading: Any) -> NDArray[np.str_]:
        """Each sample's class, or `rejection` where an open-set model rejects it."""
        return np.concatenate([each.answers for each in self.verdicts(samples, windows, **reading)])

    def predict_proba(self, samples: Any, windows: bool = False, **reading: Any) -> Array:
        """Each of `classes`' probability, given that a sample is of one: (n_samples, n_classes)."""
        batches = self.verdicts(samples, windows, **reading)
        found = np.concatenate([each.probabilities() for each in batches])
        if not self.calibration.held_out:
            warnings.warn(UNCALIBRATED, stacklevel=2)
        return found

    def _distances(self, samples: Any, reading: Settings) -> Iterator[tuple[Index, Array]]:
        if not self.classes:
            raise InputError("this model was trained without labels. Use transform, not predict.")
        for index, features in self._batches(samples, reading):
            yield index, self.recipe.blanked(self.recogniser.distances(features), features)

    def verdicts(self, samples: Any, windows: bool = False, **reading: Any) -> Iterable[Verdicts]:
        """A batch at a time. A recording gets one, or with `windows` one for each window."""
        of_signals = isinstance(self.recipe.kind, Signals)
        if windows and not of_signals:
            raise InputError("`windows` is for a model of recordings. Leave it out.")
        batches = self._distances(samples, reading)
        if of_signals and not windows:
            return [self._verdict(name, each) for name, each in _by_recording(batches)]
        found = (
            Verdicts(
                index.ids, self.answer(d), margins(d), partial(self.calibration.probabilities, d)
            )
            for index, d in batches
        )
        # A recording is checked only as it is read, and a fault must come before any answer.
        return list(found) if of_signals else found

    def _verdict(self, name: str, distances: Array) -> Verdicts:
        """The class of the highest mean probability, which a few odd windows cannot sway."""
        probabilities = self.calibration.probabilities(distances).mean(axis=0)
        best, mean = int(probabilities.argmax()), distances.mean(axis=0)
        rejected = (self.answer(distances) == self.rejection).mean() > 0.5
        margin = np.delete(mean, best).min(initial=np.inf) - mean[best]
        answer = self.rejection if rejected else self.classes[best]
        return Verdicts([name], np.array([answer]), np.array([margin]), lambda: probabilities[None])

    def batches(self, samples: Any, **reading: Any) -> Iterator[tuple[list[str], Array]]:
        """Names and features, a batch at a time. All but recordings is checked before the first."""
        return ((index.ids, features) for index, features in self._batches(samples, reading))

    def _batches(self, samples: Any, reading: Settings) -> Iterator[tuple[Index, Array]]:
        kind = self.recipe.kind
        if isinstance(kind, Signals):
            batches = _in_batches(new_windows(samples, kind, reading))
        else:
            parts = new_samples(samples, kind, reading)
            count = sum(math.ceil(len(part.index) / BATCH) for part in parts)
            batches = with_bar(_in_batches(parts), count, "batches")
        return ((index, self.recipe.apply(batch)) for index, batch in batches)

    def coordinates(self, features: Array) -> Array:
        method = self.params.get("method", self.method)
        if method in METHODS and not METHODS[method].projects:
            raise InputError(
                f"{method} classifies without projecting, so it gives no coordinates. "
                "Use predict, or a model such as lltsa."
            )
        return self.recipe.blanked(self.recogniser.transform(features), features)

    def answer(self, distances: Array) -> NDArray[np.str_]:
        answers = np.array([*self.classes, self.rejection])[self.recogniser.answer(distances)]
        return np.where(np.isnan(distances).all(axis=1), "", answers)


def _in_batches(parts: Iterable[Dataset]) -> Iterable[tuple[Index, Samples]]:
    for part in parts:
        for start in range(0, len(part.index), BATCH):
            rows = range(start, min(start + BATCH, len(part.index)))
            yield part.index.take(rows), part.samples[start : rows.stop]


def _by_recording(batches: Iterable[tuple[Index, Array]]) -> Iterator[tuple[str, Array]]:
    """Each recording's name, and the rows of all its windows."""
    name, rows = "", list[Array]()
    for index, distances in batches:
        for group, start, row in zip(
            index.groups or [], index.extra[START], distances, strict=True
        ):
            if rows and not start:
                yield name, np.array(rows)
                rows = []
            name = group
            rows.append(row)
    yield name, np.array(rows)
