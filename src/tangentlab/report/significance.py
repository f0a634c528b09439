"""Whether the test samples can tell two methods apart, or one from chance."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr

from tangentlab.evaluation.results import Result, guesses
from tangentlab.evaluation.scores import balanced_weights
from tangentlab.numerics import Array
from tangentlab.report.content import ExperimentResults

LEVEL = 0.05
ROUNDING = 1e-9
EXACT_UNITS, STEPS = 300, 120


@dataclass(frozen=True)
class Comparison:
    """lead: of the first over the second. p: two-sided; None where no test applies."""

    lead: float
    p: float | None

    @property
    def tied(self) -> bool:
        return abs(self.lead) < ROUNDING

    @property
    def clear(self) -> bool:
        return self.lead > ROUNDING and self.p is not None and self.p < LEVEL


def corrected_t_test(differences: Array, test_share: float) -> float | None:
    """Nadeau and Bengio's resampled t-test. test_share: test samples for each training sample.

    Splits share training samples, so the variance of their mean is not s²/J but s²(1/J + share).
    A lead that never varies leaves s unknown, not zero: few test samples give it by chance.
    """
    count, mean, deviation = len(differences), differences.mean(), differences.std(ddof=1)
    if deviation < ROUNDING:
        return 1.0 if abs(mean) < ROUNDING else None
    t = mean / (deviation * math.sqrt(1 / count + test_share))
    return float(2 * stdtr(count - 1, -abs(t)))


def sign_flip_test(leads: Array) -> float:
    """How often the sum is as far from zero, were each lead as likely to go the other way.

    With leads of one size this is the exact McNemar test.
    """
    leads = leads[np.abs(leads) > ROUNDING]
    if not len(leads):
        return 1.0
    if len(leads) > EXACT_UNITS:
        gap = max(0, abs(leads.sum()) - np.abs(leads).min())
        return math.erfc(gap / math.sqrt(2 * (leads**2).sum()))
    steps = np.rint(STEPS * leads / np.abs(leads).max()).astype(np.intp)
    # The chance of each total on the losing side, up to the one that was seen.
    chances = np.zeros(min(steps[steps > 0].sum(), -steps[steps < 0].sum()) + 1)
    chances[0] = 1
    for step in np.abs(steps):
        chances[step:] += chances[: max(0, len(chances) - step)]
        chances /= 2
    return min(1.0, 2 * float(chances.sum()))


def _by_units(experiment: ExperimentResults, differences: list[Array]) -> Comparison:
    """differences: in hits, for each split's test samples. A unit counts once, however often."""
    parts = [experiment.labels[split.test] for split in experiment.splits]
    weights = [balanced_weights(p if experiment.by_balanced else np.zeros_like(p)) for p in parts]
    units = experiment.units[experiment.tested]
    leads = np.bincount(units, np.concatenate(weights) * np.concatenate(differences)) / len(parts)
    lead = float(leads.sum())
    if experiment.by_balanced:
        # A rare class may show no disagreement by luck, and so hide what the lead in a common
        # class costs. The lead must survive the extra weight of one rare unit going against it.
        classes, _ = np.unique([np.concatenate(parts), units], axis=1)
        sizes = np.unique(classes, return_counts=True)[1]
        doubt = min(abs(lead), np.ptp(1 / sizes) / len(sizes))
        leads = np.append(leads, -math.copysign(doubt, lead))
    return Comparison(100 * lead, sign_flip_test(leads))


def _hits(result: Result) -> list[Array]:
    return [np.asarray(outcome.rank == 1, dtype=float) for outcome in result.outcomes]


def compare(experiment: ExperimentResults, first: Result, second: Result) -> Comparison:
    """The larger p of two: the luck of the test samples, and that of the training parts."""
    splits, found = experiment.splits, []
    differences = experiment.leading(first).scores[:, 0] - experiment.leading(second).scores[:, 0]
    if len(splits) > 1:
        share = sum(len(s.test) for s in splits) / sum(len(s.train) for s in splits)
        found.append(corrected_t_test(differences, share))
    if experiment.labelled:
        pairs = zip(_hits(first), _hits(second), strict=True)
        found.append(_by_units(experiment, [one - other for one, other in pairs]).p)
    return Comparison(
        float(differences.mean()), max((p for p in found if p is not None), default=None)
    )


def against_chance(experiment: ExperimentResults, result: Result) -> Comparison:
    guessed = (
        guesses(experiment.labels, s)[int(experiment.by_balanced)] for s in experiment.splits
    )
    pairs = zip(_hits(result), guessed, strict=True)
    return _by_units(experiment, [hits - guess for hits, guess in pairs])
