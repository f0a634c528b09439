"""Choosing a candidate inside the training data, and fitting it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tangentlab.errors import InputError
from tangentlab.evaluation.candidates import Candidate
from tangentlab.evaluation.folds import Fold
from tangentlab.evaluation.open_set import calibrated
from tangentlab.evaluation.scores import balanced_weights
from tangentlab.evaluation.sweep import NUMERICAL_FAILURES, sweep
from tangentlab.fitting import Recogniser, Training, very_unequal
from tangentlab.numerics import Array, Ints
from tangentlab.progress import tracked

InnerFolds = Sequence[tuple[Fold, Ints]]


@dataclass(frozen=True)
class Validation:
    """scores: one for each candidate, NaN where it failed or nothing was validated.

    order: the candidates that are still standing, best first.
    """

    scores: Array
    order: list[int]
    failures: dict[int, str]


@dataclass(frozen=True)
class Fitted:
    chosen: int
    recogniser: Recogniser
    training: Training


def ranking(scores: Array, candidates: Sequence[Candidate]) -> list[int]:
    """Best first; of equals, the simplest."""
    standing, rounded = np.flatnonzero(~np.isnan(scores)).tolist(), scores.round(12).tolist()
    return sorted(standing, key=lambda n: (-rounded[n], candidates[n].complexity))


def validate(inner: InnerFolds, candidates: Sequence[Candidate]) -> Validation:
    """Score by accuracy over all held-out samples or, without labels, trustworthiness."""
    unvalidated = np.full(len(candidates), np.nan), list(range(len(candidates)))
    if len(candidates) == 1 or not inner:
        return Validation(*unvalidated, {})
    folds = tracked(inner, len(inner), "inner folds")
    sweeps = [sweep(fold, held, candidates) for fold, held in folds]
    held, labels = np.concatenate([held for _, held in inner]), inner[0][0].features.labels
    weights = _weights(np.zeros_like(held) if labels is None else labels[held], candidates)
    scores = np.einsum("cs,s->c", np.hstack([each.scores for each in sweeps]), weights)
    failures = {
        n: f"in an inner fold, {why}" for each in sweeps for n, why in each.failures.items()
    }
    if len(failures) == len(candidates):  # the whole training part may still be large enough
        return Validation(*unvalidated, failures)
    order = ranking(scores, candidates)
    # One held-out sample is too little evidence to pass over a preferred recipe.
    close = [n for n in order if scores[n] >= scores[order[0]] - 1.01 * weights @ weights]
    winner = min(close, key=lambda n: candidates[n].preference)
    return Validation(scores, [winner, *(n for n in order if n != winner)], failures)


def _weights(labels: Ints, candidates: Sequence[Candidate]) -> Array:
    """Classes count alike, unless methods compete on classes that are not very unequal.

    Methods differ in how they trade one class for another, so the measure that is reported decides.
    """
    compete = len({candidate.method for candidate in candidates}) > 1
    plain = compete and not very_unequal(np.unique(labels, return_counts=True)[1])
    return balanced_weights(np.zeros_like(labels) if plain else labels)


def fit_best(
    fold: Fold,
    candidates: Sequence[Candidate],
    validation: Validation,
    false_accept_rate: float | None = None,
) -> Fitted:
    """Fit the winner on the whole training part. If it fails there, the next one stands in."""
    for number in validation.order:
        candidate = candidates[number]
        try:
            recogniser, training = fold.fit(candidate)
        except NUMERICAL_FAILURES as error:
            validation.failures[number] = str(error)
            continue
        if false_accept_rate:
            recogniser = calibrated(recogniser, fold, candidate, false_accept_rate)
        return Fitted(number, recogniser, training)
    raise InputError(validation.failures[validation.order[0]])
