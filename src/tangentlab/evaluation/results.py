"""One method's results over all splits of an experiment, and what guessing would score."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from tangentlab.catalogue.values import Settings
from tangentlab.evaluation.candidates import Search
from tangentlab.evaluation.selection import ranking
from tangentlab.evaluation.splits import Split
from tangentlab.fitting import very_unequal
from tangentlab.numerics import Array, Ints


@dataclass(frozen=True)
class Outcome:
    """One split. scores: plain and balanced, as fractions. grid: the same for each candidate.

    predicted, rank: for each test sample, the class it was given and the place of its true one.
    labels_alone: `scores` of the same entry without the split's unlabelled samples, if it has any.
    In an open set, the `strangeness` of the test samples and of the unknown classes' samples is
    set against `threshold`; what stays below is accepted.
    """

    chosen: int
    inner_scores: Array
    failures: dict[str, str]
    seconds: float
    scores: Array
    grid: Array
    predicted: Ints | None = None
    rank: Ints | None = None
    threshold: float | None = None
    strangeness: Array | None = None
    unknown_strangeness: Array | None = None
    labels_alone: Array | None = None


@dataclass(frozen=True)
class Selection:
    """scores: (n_splits, 2), plain and balanced, in percent."""

    name: str
    scores: Array
    params: Settings

    @property
    def mean(self) -> float:
        return float(self.scores[:, 0].mean())

    @property
    def deviation(self) -> float:
        """The sample standard deviation over the splits; 0 for a single one."""
        return float(self.scores[:, 0].std(ddof=len(self.scores) > 1))

    @property
    def balanced(self) -> "Selection":
        """The same, with the balanced scores in the place of the plain ones."""
        return replace(self, scores=self.scores[:, [1, 1]])


@dataclass(frozen=True)
class Result:
    """name: the entry's. method: the catalogue's."""

    name: str
    method: str
    search: Search
    outcomes: list[Outcome]

    @property
    def validated(self) -> Selection:
        chosen, _ = Counter(outcome.chosen for outcome in self.outcomes).most_common(1)[0]
        scores = 100 * np.array([outcome.scores for outcome in self.outcomes])
        return Selection("validated", scores, self.search.candidates[chosen].params)

    @property
    def labels_alone(self) -> Selection | None:
        """None unless every split has unlabelled samples, and the entry can do without them."""
        scores = [o.labels_alone for o in self.outcomes if o.labels_alone is not None]
        whole = len(scores) == len(self.outcomes)
        return Selection("labels_alone", 100 * np.array(scores), {}) if whole else None

    @property
    def grid(self) -> Array:
        """Test scores in percent: (n_splits, n_candidates, 2)."""
        return 100 * np.array([outcome.grid for outcome in self.outcomes])

    @property
    def best_on_test(self) -> Selection | None:
        """None where no candidate was scored in every split."""
        for best in ranking(self.grid[:, :, 0].mean(axis=0), self.search.candidates):
            return Selection(
                "best_on_test", self.grid[:, best], self.search.candidates[best].params
            )
        return None

    @property
    def rows(self) -> list[Selection]:
        return [row for row in (self.validated, self.best_on_test) if row]

    @property
    def open_set_rates(self) -> tuple[float, float] | None:
        """In percent: unknown samples accepted, and known ones accepted and named rightly."""
        rates = [
            (
                np.mean(o.unknown_strangeness < o.threshold),
                np.mean((o.strangeness < o.threshold) & (o.rank == 1)),
            )
            for o in self.outcomes
            if o.strangeness is not None
            and o.unknown_strangeness is not None
            and o.threshold is not None
        ]
        return tuple(100 * np.mean(rates, axis=0)) if rates else None

    @property
    def failures(self) -> dict[str, int]:
        """How many candidates failed for each reason, in any split."""
        reasons = {n: why for outcome in self.outcomes for n, why in outcome.failures.items()}
        return dict(Counter(reasons.values()))


def guesses(labels: Ints, split: Split) -> Array:
    """Each test sample's chance of a hit by guessing, for the plain and the balanced score: (2, n).

    The one guesses the largest training class (of equals, the most tested), the other any class.
    """
    sizes, truth = np.bincount(labels[split.train], minlength=labels.max() + 1), labels[split.test]
    hits = np.where(sizes == sizes.max(), np.bincount(truth, minlength=len(sizes)), -1)
    largest = hits == hits.max()
    return np.array(
        [largest[truth] / largest.sum(), np.full(len(truth), 1 / len(np.unique(truth)))]
    )


def chance_levels(labels: Ints, splits: Sequence[Split]) -> Array:
    """Plain and balanced, in percent."""
    return 100 * np.mean([guesses(labels, split).mean(axis=1) for split in splits], axis=0)


def ranks_by_balanced(labels: Ints, splits: Sequence[Split]) -> bool:
    """Whether the tested samples of known classes are very unequal in number."""
    known = [labels[s.test][np.isin(labels[s.test], labels[s.train])] for s in splits]
    return very_unequal(np.unique(np.concatenate(known), return_counts=True)[1])


def as_json(params: Settings) -> str:
    return json.dumps(params, sort_keys=True)
