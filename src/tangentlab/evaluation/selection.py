"""Choosing a candidate inside the training data, and fitting it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tangentlab.errors import InputError
from tangentlab.evaluation.candidates import Candidate
from tangentlab.evaluation.folds import Fit, Fold, InnerFolds
from tangentlab.evaluation.open_set import calibrated
from tangentlab.evaluation.race import Race, run
from tangentlab.evaluation.sweep import NUMERICAL_FAILURES
from tangentlab.numerics import Array


@dataclass(frozen=True)
class Validation:
    """scores: one for each candidate, NaN where it failed, was dropped or was not tried.

    order: the candidates that have not failed, best first.
    """

    scores: Array
    order: list[int]
    failures: dict[int, str]


def ranking(scores: Array, candidates: Sequence[Candidate]) -> list[int]:
    """Best first; of equals, the simplest."""
    standing, rounded = np.flatnonzero(~np.isnan(scores)).tolist(), scores.round(12).tolist()
    return sorted(standing, key=lambda n: (-rounded[n], candidates[n].complexity))


def validate(splits: Sequence[InnerFolds], candidates: Sequence[Candidate]) -> list[Validation]:
    """For each split, score by accuracy on the held-out samples, or by their trustworthiness."""
    races = [Race(inner, candidates) if inner and candidates[1:] else None for inner in splits]
    run([race for race in races if race], candidates)
    if again := [race for race in races if race and race.reopen()]:
        run(again, candidates)
    return [_result(race, candidates) for race in races]


def _result(race: Race | None, candidates: Sequence[Candidate]) -> Validation:
    everyone, failures = range(len(candidates)), race.failures if race else {}
    # Where all have failed, the whole training part may still be large enough.
    if not (race and (ranked := ranking(scores := race.scores, candidates))):
        order = sorted(everyone, key=failures.__contains__)
        return Validation(np.full(len(candidates), np.nan), order, failures)
    finalists = race.finalists(ranked[0])
    winner = next(number for number in ranked if finalists[number])
    order = [n for n in dict.fromkeys([winner, *ranked, *everyone]) if n not in failures]
    return Validation(scores, order, failures)


def elected(validations: Sequence[Validation], candidates: Sequence[Candidate]) -> Validation:
    """The choice of most splits; of several, the one with the best inner score in those."""
    votes, totals = np.zeros((2, len(candidates)))
    for validation in validations:
        votes[winner := validation.order[0]] += 1
        totals[winner] += validation.scores[winner]
    scores = totals / np.where(votes, votes, np.nan)
    winners = sorted(
        np.flatnonzero(votes).tolist(),
        key=lambda n: (-votes[n], -totals[n].round(12), candidates[n].complexity),
    )
    return Validation(scores, list(dict.fromkeys(winners + validations[0].order)), {})


def fit_best(
    fold: Fold,
    candidates: Sequence[Candidate],
    validation: Validation,
    false_accept_rate: float | None = None,
) -> tuple[int, Fit]:
    """Fit the winner on the whole training part. If it fails there, the next one stands in.

    Returns its number too.
    """
    for number in validation.order:
        candidate = candidates[number]
        try:
            fit = fold.fit(candidate)
        except NUMERICAL_FAILURES as error:
            validation.failures[number] = str(error)
            continue
        if false_accept_rate and fit.recogniser.threshold is None:
            recogniser = calibrated(fit.recogniser, fold, candidate, false_accept_rate)
            fit = fit._replace(recogniser=recogniser)
        return number, fit
    raise InputError(validation.failures[validation.order[0]])
