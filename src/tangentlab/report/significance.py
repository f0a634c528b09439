"""Whether the splits can tell two methods apart."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtr, stdtr

from tangentlab.evaluation.results import Result
from tangentlab.evaluation.splits import Split
from tangentlab.numerics import Array

LEVEL = 0.05
ROUNDING = 1e-9


@dataclass(frozen=True)
class Comparison:
    """lead: of the first method over the second. p: two-sided; None where no test applies."""

    lead: float
    test: str
    p: float | None

    @property
    def tied(self) -> bool:
        return abs(self.lead) < ROUNDING

    @property
    def clear(self) -> bool:
        return self.p is not None and self.p < LEVEL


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


def mcnemar(first: NDArray[np.bool_], second: NDArray[np.bool_]) -> float:
    """The exact test, from which test samples each method got right."""
    wins, losses = int((first & ~second).sum()), int((second & ~first).sum())
    return 1.0 if wins == losses else float(2 * bdtr(min(wins, losses), wins + losses, 0.5))


def compare(first: Result, second: Result, splits: list[Split]) -> Comparison:
    differences = first.validated.scores[:, 0] - second.validated.scores[:, 0]
    lead = float(differences.mean())
    if len(splits) > 1:
        share = sum(len(s.test) for s in splits) / sum(len(s.train) for s in splits)
        return Comparison(lead, "corrected resampled t-test", corrected_t_test(differences, share))
    one, other = first.outcomes[0].rank, second.outcomes[0].rank
    if one is None or other is None:
        return Comparison(lead, "", None)
    return Comparison(lead, "exact McNemar test", mcnemar(one == 1, other == 1))
