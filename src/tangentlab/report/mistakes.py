"""What a method's answers say, pooled over the test parts of all splits. Rates are in percent."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from tangentlab.evaluation.results import Result
from tangentlab.numerics import Array, Ints
from tangentlab.report.content import ExperimentResults


class Miss(NamedTuple):
    """A sample, its most frequent wrong class, and in how many of its tests it was missed."""

    row: int
    taken_for: int
    missed: int
    tested: int


class OpenSetCurve(NamedTuple):
    """The curve over all thresholds, and the rates at each split's own calibrated threshold."""

    false_accepts: Array
    correct_accepts: Array
    false_accept: float
    correct_accept: float


def _pooled(result: Result, field: str) -> np.ndarray:
    return np.concatenate([getattr(outcome, field) for outcome in result.outcomes])


def recall(experiment: ExperimentResults, result: Result) -> Array:
    """For each class; NaN where it was never tested."""
    truth, count = experiment.labels[experiment.tested], len(experiment.classes)
    hits = np.bincount(truth, _pooled(result, "predicted") == truth, count)
    sizes = np.bincount(truth, minlength=count)
    return np.divide(100 * hits, sizes, out=np.full(count, np.nan), where=sizes > 0)


def hardest_classes(experiment: ExperimentResults) -> Ints:
    """The tested classes, from the lowest recall under the leading method."""
    recalls = recall(experiment, experiment.ranked[0])
    return np.argsort(recalls, kind="stable")[: np.count_nonzero(~np.isnan(recalls))]


def _errors(experiment: ExperimentResults, result: Result) -> tuple[Ints, Ints]:
    predicted = _pooled(result, "predicted")
    wrong = predicted != experiment.labels[experiment.tested]
    return experiment.tested[wrong], predicted[wrong]


def confusions(experiment: ExperimentResults, result: Result) -> Counter[tuple[int, int]]:
    """How often each true class was taken for each other class."""
    rows, predicted = _errors(experiment, result)
    return Counter(zip(experiment.labels[rows].tolist(), predicted.tolist(), strict=True))


def misses(experiment: ExperimentResults, result: Result, most: int) -> list[Miss]:
    """The samples that were missed most often."""
    rows, predicted = _errors(experiment, result)
    tests = np.bincount(experiment.tested)
    return [
        Miss(row, int(np.bincount(predicted[rows == row]).argmax()), count, int(tests[row]))
        for row, count in Counter(rows.tolist()).most_common(most)
    ]


def rank_accuracy(result: Result, k: int) -> float:
    """How often the true class is among the k nearest, as a mean over the splits."""
    ranks = (outcome.rank for outcome in result.outcomes)
    return 100 * float(np.mean([np.mean(rank <= k) for rank in ranks if rank is not None]))


def deepest_rank(experiment: ExperimentResults, most: int) -> int:
    """Below the number of trained classes, at which every method is always right."""
    return min(most, min(len(np.unique(experiment.labels[s.train])) for s in experiment.splits) - 1)


def open_set(result: Result) -> OpenSetCurve | None:
    """A sample is accepted where its strangeness is below the threshold."""
    if (rates := result.open_set_rates) is None:
        return None
    known, unknown = _pooled(result, "strangeness"), _pooled(result, "unknown_strangeness")
    right = _pooled(result, "rank") == 1
    steps = np.quantile(unknown, np.linspace(0, 1, 201) ** 2, method="lower")
    thresholds = np.append(np.unique(steps), np.inf)
    return OpenSetCurve(
        100 * np.searchsorted(np.sort(unknown), thresholds) / len(unknown),
        100 * np.searchsorted(np.sort(known[right]), thresholds) / len(known),
        *rates,
    )
