"""A recipe: the steps that one choice of the `preprocess` keys stands for.

The steps before the first that learns work sample by sample. They run once, and cannot leak.
The others run in each fold, on what they learn from its training rows, and go into the model.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tangentlab.catalogue.specs import StepSpec
from tangentlab.catalogue.steps import STEPS, no_step, step_for
from tangentlab.catalogue.values import Settings, Size, Value
from tangentlab.data.dataset import Samples
from tangentlab.data.kinds import Kind
from tangentlab.data.kinds.images import Images, in_grey
from tangentlab.numerics import Array, Embedding, as_rows

BATCH_VALUES = 2**17
WEIGHTS = "weights"


class Step(Embedding):
    """A key and its value. After a step that learns, one that does not is itself a model's part."""

    key: str
    value: Value

    @property
    def spec(self) -> StepSpec:
        spec = step_for(self.key, self.value)
        assert spec is not None
        return spec

    def transform(self, samples: Any) -> Any:
        return self.spec.load(self.value)(samples)


@dataclass(frozen=True)
class Recipe:
    """choices: a value for some keys of `preprocess`. The other keys do nothing.

    With a network, they also say under `weights` which weights it had.
    """

    kind: Kind
    choices: Settings

    def __getitem__(self, key: str) -> Any:
        if key == "features" and "network" in self.choices:
            return "network"
        return self.choices.get(key, no_step(key))

    @classmethod
    def from_json(cls, kind: Kind, choices: Settings) -> "Recipe":
        return cls(kind, {k: Size(*v) if isinstance(v, list) else v for k, v in choices.items()})

    @cached_property
    def steps(self) -> list[Step]:
        chosen = (item for item in self.choices.items() if item[0] != WEIGHTS)
        steps = (Step(key, value) for key, value in chosen if step_for(key, value))
        return sorted(steps, key=lambda step: STEPS.index(step.spec))

    @cached_property
    def _once(self) -> list[Step]:
        return list(takewhile(lambda step: not step.spec.learns, self.steps))

    @property
    def learns(self) -> bool:
        return len(self._once) < len(self.steps)

    @property
    def image(self) -> Size | None:
        """The size as which a row of features can be viewed, if it is still an image."""
        described = any(step.spec.describes for step in self.steps)
        return None if described else self.choices.get("size")

    @cached_property
    def n_copies(self) -> int:
        copying = (step for step in self.steps if step.spec.copies)
        return sum(len(step.transform(np.zeros((0, *self.kind.shape)))) for step in copying)

    def batches(self, samples: Samples) -> Iterator[Samples]:
        size = max(1, BATCH_VALUES // math.prod(self.choices.get("size") or self.kind.shape))
        size = len(samples) if WEIGHTS in self.choices else size  # a network paces itself
        return (samples[start : start + size] for start in range(0, len(samples), size))

    def apply(self, samples: Samples, cache: Path | None = None) -> Array:
        """The steps that run once: (n_samples, n_features), with zeros for a photo with no face.

        cache: the results' cache, in which a network keeps each image's features.
        """
        return self.scaled(self.unscaled(samples, cache))

    def unscaled(self, samples: Samples, cache: Path | None = None) -> Array:
        """Short of their last step, pixels are still whole numbers, and take less room."""
        steps = [step for step in self._once if not step.spec.copies and step.key != "normalize"]
        parts = (self._through(steps, self._seen(part), cache) for part in self.batches(samples))
        rows = np.concatenate([as_rows(part) for part in parts])
        if self._of_faces:
            rows[[not crop.any() for crop in samples]] = 0
        return rows

    def scaled(self, rows: NDArray[Any]) -> Array:
        return self._through(
            (step for step in self._once if step.key == "normalize"), as_rows(rows)
        )

    def kept(self, samples: Samples, cache: Path | None, single: bool) -> NDArray[Any]:
        """`unscaled` in the smallest type that holds it. single: seven digits do for images."""
        rows = self.unscaled(samples, cache)
        with np.errstate(invalid="ignore", over="ignore"):
            for narrow in map(rows.astype, (np.uint8, np.float32)):
                if np.array_equal(narrow, rows):
                    return narrow
        return narrow if single and isinstance(self.kind, Images) else rows

    def blanked(self, answers: Array, rows: Array) -> Array:
        """A model's answers for these rows, with NaN for a photo with no face."""
        if self._of_faces:
            answers[~rows.any(axis=1)] = np.nan
        return answers

    def copies(self, samples: Samples) -> NDArray[np.float32]:
        """The features of each sample's copies: (n_samples, n_copies, n_features).

        They only train, so single precision is enough.
        """
        at = [step.spec.copies for step in self._once].index(True)
        copies = self._through(self._once[: at + 1], self._seen(samples))
        rows = [
            as_rows(self._through(self._once[at + 1 :], copy.astype(np.float32))) for copy in copies
        ]
        return np.stack(rows, axis=1, dtype=np.float32)

    def fit(self, rows: Array) -> tuple[list[Embedding], Array]:
        """The steps that run in each fold, as learned from these rows; and the rows after them."""
        parts: list[Embedding] = []
        for step in self.steps[len(self._once) :]:
            spec, seen = step.spec, [self.kind] if step.spec.sees_kind else []
            parts.append(spec.load(step.value)(rows, *seen) if spec.learns else step)
            rows = parts[-1].transform(rows)
        return parts, rows

    @property
    def _of_faces(self) -> bool:
        return isinstance(self.kind, Images) and self.kind.face

    def _seen(self, samples: Samples) -> Samples:
        if not isinstance(self.kind, Images):
            return samples
        in_colour = any(step.spec.in_colour for step in self.steps)
        return self.kind.colour_planes(samples) if in_colour else in_grey(samples)

    def _through(self, steps: Iterable[Step], samples: Any, cache: Path | None = None) -> Any:
        for step in (step for step in steps if not step.spec.on_reading):
            more = (self.choices[WEIGHTS], cache) if step.key == "network" else ()
            samples = step.spec.load(step.value)(samples, *more)
        return samples
