"""A recipe: the steps that one choice of the `preprocess` keys stands for.

The steps before the first that learns work sample by sample. They run once, and cannot leak.
The others run in each fold, on what they learn from its training rows, and go into the model.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product, takewhile
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tangentlab.catalogue.specs import StepSpec
from tangentlab.catalogue.steps import KEYS, STEPS, no_step, step_for
from tangentlab.catalogue.values import Grid, Settings, Size, Value
from tangentlab.data.dataset import Samples
from tangentlab.data.kinds import Kind
from tangentlab.errors import InputError
from tangentlab.numerics import Array, Embedding, as_rows

BATCH_VALUES = 2**17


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
    """choices: a value for some keys of `preprocess`. The other keys do nothing."""

    kind: Kind
    choices: Settings

    def __getitem__(self, key: str) -> Any:
        return self.choices.get(key, no_step(key))

    @classmethod
    def from_json(cls, kind: Kind, choices: Settings) -> "Recipe":
        return cls(kind, {k: Size(*v) if isinstance(v, list) else v for k, v in choices.items()})

    @cached_property
    def steps(self) -> list[Step]:
        steps = (Step(key, value) for key, value in self.choices.items() if step_for(key, value))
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
        return (samples[start : start + size] for start in range(0, len(samples), size))

    def apply(self, samples: Samples) -> Array:
        """The steps that run once. Returns (n_samples, n_features)."""
        steps = [step for step in self._once if not step.spec.copies]
        return np.concatenate([as_rows(_through(steps, part)) for part in self.batches(samples)])

    def copies(self, samples: Samples) -> NDArray[np.float32]:
        """The features of each sample's copies: (n_samples, n_copies, n_features)."""
        at = [step.spec.copies for step in self._once].index(True)
        copies = _through(self._once[: at + 1], samples)
        rows = [as_rows(_through(self._once[at + 1 :], copy)) for copy in copies]
        return np.stack(rows, axis=1, dtype=np.float32)

    def fit(self, rows: Array) -> tuple[list[Embedding], Array]:
        """The steps that run in each fold, as learned from these rows; and the rows after them."""
        parts: list[Embedding] = []
        for step in self.steps[len(self._once) :]:
            spec, seen = step.spec, [self.kind] if step.spec.sees_kind else []
            parts.append(spec.load(step.value)(rows, *seen) if spec.learns else step)
            rows = parts[-1].transform(rows)
        return parts, rows


def _through(steps: Iterable[Step], samples: Any) -> Any:
    for step in steps:
        samples = step.transform(samples)
    return samples


def recipes(kind: Kind, given: Grid, outlines: Sequence[Settings] = ({},)) -> list[Recipe]:
    """Every combination of the given values, over each outline, over the kind's defaults."""
    found: dict[tuple[Value, ...], Recipe] = {}
    for outline in outlines:
        grid = {key: [value] for key, value in (kind.defaults() | outline).items()} | given
        for values in product(*grid.values()):
            recipe = Recipe(kind, dict(zip(grid, values, strict=True)))
            found.setdefault(tuple(recipe[key] for key in KEYS), recipe)
    for key, value in kind.needs().items():
        if any(recipe[key] != value for recipe in found.values()):
            raise InputError(f"this table needs preprocess.{key}: {value}. Remove the key.")
    for step in (step for recipe in found.values() for step in recipe.steps):
        if step.spec.kinds and kind.name not in step.spec.kinds:
            raise InputError(
                f"preprocess.{step.key} is for {' and '.join(step.spec.kinds)}, and this data is "
                f"of the kind {kind.name!r}. Remove it, or give rows of pixels an image_shape."
            )
    return list(found.values())
