"""Choosing between the labels alone and `semi_lltsa`, with labels too few to decide it alone."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tangentlab.catalogue.methods import SEMI
from tangentlab.evaluation.candidates import Candidate
from tangentlab.evaluation.folds import Fold, InnerFolds
from tangentlab.evaluation.selection import Validation, validate
from tangentlab.evaluation.sweep import NUMERICAL_FAILURES, Sweep
from tangentlab.fitting import Training, closest
from tangentlab.fitting.pipeline import method_step, pca_step
from tangentlab.numerics import Ints, serial_blas

ENOUGH = 3000  # unlabelled samples to choose by
FEW = 5  # labels a class; with more, the inner folds know better than what is expected
NEIGHBOURS = 5
FLAT = 0.8  # of the variance, in three directions
STEADY = 0.9  # of the unlabelled samples, with the same class under gentle and bold settings
SEPARATE = 0.97  # the coherence of classes that are clusters of their own
# By how many standard errors `semi_lltsa` has to lead in the inner folds.
EXPECTED, LIKELY, PLAUSIBLE, DOUBTFUL = -1.5, 0.0, 0.5, 2.0


class Trial(NamedTuple):
    """A candidate on the training samples. flat: whether they lie in next to three dimensions."""

    coherence: float
    flat: bool
    lead_needed: float


def choose(
    splits: Sequence[tuple[Fold, InnerFolds]], candidates: Sequence[Candidate]
) -> list[Validation]:
    """As `validate`, unless `semi_lltsa` competes with other methods, after which it is listed."""
    first = next((n for n, each in enumerate(candidates) if each.method == SEMI), 0)
    found = validate([inner for _, inner in splits], candidates[: first or None])
    if not first:
        return found
    return [
        _with_semi(alone, *split, candidates) for alone, split in zip(found, splits, strict=True)
    ]


def _with_semi(
    alone: Validation, fold: Fold, inner: InnerFolds, candidates: Sequence[Candidate]
) -> Validation:
    first = len(alone.scores)
    scores = np.append(alone.scores, np.full(len(candidates) - first, np.nan))
    trials = {}
    for number in range(first, len(candidates)) if len(fold.unlabelled) else ():
        with suppress(*NUMERICAL_FAILURES):
            trials[number] = _trial(fold, candidates[number])
    if not trials:
        return replace(alone, scores=scores)
    # In so few dimensions every cut is clean, so there coherence is no reason to change recipes.
    eligible = [n for n, trial in trials.items() if not trial.flat or n == min(trials)]
    best = max(eligible, key=lambda n: round(trials[n].coherence, 9))
    scores[best], lead = _lead(inner, candidates[best], candidates[alone.order[0]])
    wins = lead >= trials[best].lead_needed
    return replace(alone, scores=scores, order=[best, *alone.order] if wins else alone.order)


@serial_blas
def _trial(fold: Fold, candidate: Candidate) -> Trial:
    training = fold.thinned(ENOUGH).training(candidate.recipe)[1]
    method = candidate.module
    _, reduced = pca_step(training, candidate.settings)

    def proposed(**changes: object) -> Ints:
        fitted = method_step(method, reduced, candidate.settings | changes)
        return closest(fitted.distances(reduced.samples))

    others = reduced.neighbours(min(NEIGHBOURS, len(reduced.samples) - 1))
    classes, variances = proposed(), reduced.samples.var(axis=0)
    coherence = _coherence(reduced, classes, others)
    if len(fold.unlabelled) < len(fold.train):
        lead = DOUBTFUL
    elif training.shape.n_features >= method.MANY_FEATURES:
        lead = EXPECTED if len(fold.train) < FEW * len(fold.classes) else LIKELY
    else:  # few columns often cluster by something other than the class
        bold = proposed(**{name: values[0] for name, values in method.BOLD.items()})
        steady = np.mean((bold == classes)[reduced.unlabelled]) >= STEADY
        lead = DOUBTFUL if not steady else LIKELY if coherence >= SEPARATE else PLAUSIBLE
    return Trial(coherence, bool(variances[:3].sum() > FLAT * variances.sum()), lead)


def _coherence(training: Training, classes: Ints, others: Ints) -> float:
    """How often an unlabelled sample's neighbours are given its class: 1 always, 0 as by chance."""
    same = np.mean((classes[others] == classes[:, None])[training.unlabelled])
    chance = np.sum((np.bincount(classes) / len(classes)) ** 2)
    return float((same - chance) / (1 - chance)) if chance < 1 else 0.0


def _lead(inner: InnerFolds, ours: Candidate, theirs: Candidate) -> tuple[float, float]:
    """Our accuracy on the held-out samples, and our lead there in standard errors."""
    if not inner:
        return math.nan, 0.0
    sweeps = (Sweep(fold.thinned(ENOUGH), held, [ours, theirs]) for fold, held in inner)
    hits = np.hstack([each.scores for each in sweeps])
    gains = np.subtract(*np.nan_to_num(hits))
    return float(hits[0].mean()), float(gains.sum() / math.sqrt(gains @ gains or 1))
