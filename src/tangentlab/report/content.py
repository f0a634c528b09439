"""What the report is made from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tangentlab.catalogue.methods import METHODS, SEMI
from tangentlab.catalogue.values import Settings
from tangentlab.config.experiment import Experiment, Published
from tangentlab.config.source import Source
from tangentlab.data.dataset import Index, encode
from tangentlab.data.kinds import Kind
from tangentlab.evaluation.results import Result, Selection, ranks_by_balanced
from tangentlab.evaluation.splits import Split
from tangentlab.evaluation.units import units_of
from tangentlab.model.trained import Model
from tangentlab.numerics import Array, Ints, Linear
from tangentlab.prepare.recipe import Recipe
from tangentlab.report.proposals import Proposals

BASIS_IMAGES = 8


@dataclass(frozen=True)
class Trained:
    """The little that is shown of a method's model of all samples, which may itself be large.

    recipe: None where no model is kept.
    basis: its first projection vectors, as images. plane: the samples' first two coordinates.
    dominant: the samples that hold over half of some coordinate's variance.
    """

    params: Settings
    seconds: float
    recipe: Recipe | None = None
    basis: Array | None = None
    plane: Array | None = None
    dominant: Sequence[int] = ()
    proposals: Proposals | None = None

    @classmethod
    def of(cls, model: Model, seconds: float) -> "Trained":
        image, steps, basis = model.recipe.image, model.recogniser.steps, None
        if image and steps and isinstance(steps[0], Linear):
            basis = steps[0].components[:BASIS_IMAGES].reshape(-1, *image).copy()
        return cls(model.params, seconds, model.recipe, basis)


@dataclass(frozen=True)
class ShownDataset:
    """A data set. settings: its part of the configuration."""

    name: str
    settings: Source
    checksum: str
    index: Index
    kind: Kind


@dataclass(frozen=True)
class ExperimentResults:
    """settings: its part of the configuration. index: the samples of `datasets`, end to end.

    read: fetches some samples by row. identities: a number for each, which its copies share.
    splits, results: empty where nothing was measured.
    """

    name: str
    settings: Experiment
    datasets: list[ShownDataset]
    index: Index
    read: Callable[[Sequence[int] | Ints], list[NDArray[Any]]]
    identities: Ints
    splits: list[Split]
    results: list[Result]
    trained: dict[str, Trained]

    @property
    def labelled(self) -> bool:
        return self.index.labels is not None

    @cached_property
    def _encoded(self) -> tuple[list[str], Ints]:
        return self.index.encoded_labels() if self.labelled else encode([])

    @property
    def classes(self) -> list[str]:
        return self._encoded[0]

    @property
    def labels(self) -> Ints:
        return self._encoded[1]

    @cached_property
    def tested(self) -> Ints:
        """The test samples of all splits, end to end."""
        return np.concatenate([split.test for split in self.splits])

    @cached_property
    def groups(self) -> Ints:
        """Without groups, each sample is its own."""
        return encode(self.index.groups)[1] if self.index.groups else np.arange(len(self.index))

    @cached_property
    def units(self) -> Ints:
        """A number for each sample, shared within a group and by copies."""
        return units_of(self.groups, self.identities)

    @cached_property
    def by_balanced(self) -> bool:
        return self.labelled and bool(self.splits) and ranks_by_balanced(self.labels, self.splits)

    def leading(self, result: Result) -> Selection:
        """The validated scores that rank the methods."""
        return result.validated.balanced if self.by_balanced else result.validated

    @property
    def leading_measure(self) -> str:
        return f"balanced {self.measure}" if self.by_balanced else self.measure

    @cached_property
    def ranked(self) -> list[Result]:
        return sorted(self.results, key=lambda result: -round(self.leading(result).mean, 9))

    @cached_property
    def proposer(self) -> str | None:
        """The best entry with a model that proposes classes; with nothing measured, `auto`."""

        def place(name: str) -> tuple[int, bool]:
            method, ranked = self.settings.methods[name].method, [r.name for r in self.ranked]
            return ranked.index(name) if ranked else not METHODS[method].chooses, method != SEMI

        able = (name for name, trained in self.trained.items() if trained.proposals)
        return min(able, key=place, default=None)

    @property
    def proposals(self) -> Proposals | None:
        return self.trained[self.proposer].proposals if self.proposer else None

    @property
    def unequal_classes(self) -> bool:
        parts = (self.labels[split.test] for split in self.splits if self.labelled)
        return self.by_balanced or any(
            np.ptp(np.unique(part, return_counts=True)[1]) for part in parts
        )

    @property
    def shows_images(self) -> bool:
        allowed = all(source.settings.show_samples for source in self.datasets)
        return allowed and all(source.kind.image for source in self.datasets)

    @property
    def published(self) -> dict[str, Published]:
        entries = self.settings.methods.items()
        return {name: entry.published for name, entry in entries if entry.published}

    @property
    def measure(self) -> str:
        return "accuracy (%)" if self.labelled else "trustworthiness"

    @property
    def scale(self) -> float:
        """From a result's scores, which are in percent, to the unit of `measure`."""
        return 1.0 if self.labelled else 0.01

    def score(self, value: float) -> str:
        return f"{value:.2f}" if self.labelled else f"{value * self.scale:.4f}"
