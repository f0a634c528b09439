"""Training the model to keep, for the workflow and for `Auto` alike."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from tangentlab.catalogue.methods import METHODS
from tangentlab.data.dataset import Samples
from tangentlab.evaluation.candidates import Candidate
from tangentlab.evaluation.few_labels import choose
from tangentlab.evaluation.folds import Fold
from tangentlab.evaluation.selection import InnerFolds, fit_best
from tangentlab.evaluation.sweep import NUMERICAL_FAILURES, finite
from tangentlab.fitting import Recogniser
from tangentlab.model.calibration import Calibration
from tangentlab.model.trained import Model

CALIBRATED_SAMPLES, CALIBRATED_VALUES = 2000, 2**17  # more would add time and no precision
SCALE_SAMPLES = 32


class Kept(NamedTuple):
    """score: the chosen candidate's, in the inner folds. seconds: of its fit alone."""

    model: Model
    chosen: Candidate
    score: float
    seconds: float


def train(
    method: str,
    candidates: Sequence[Candidate],
    fold: Fold,
    inner: InnerFolds,
    classes: Sequence[str],
    samples: Callable[[], Samples],
    false_accept_rate: float | None = None,
) -> Kept:
    """classes: the names of the labels that the fold's features have. samples: before any step."""
    validation = choose(fold, inner, candidates)
    started = time.perf_counter()
    fitted = fit_best(fold, candidates, validation, false_accept_rate)
    seconds, chosen = time.perf_counter() - started, candidates[fitted.chosen]
    features, labelled = fold.features, fold.features.labels is not None
    recipe = features.recipes[chosen.recipe]
    model = Model(
        method,
        chosen.params,
        [classes[label] for label in fold.classes] if labelled else [],
        replace(recipe, kind=recipe.kind.trained_on(samples, fold.train)),
        features.of(chosen.recipe).shape[1],
        fitted.recogniser,
    )
    if labelled and METHODS[method].kept:
        model = replace(model, calibration=_calibration(chosen, model.recogniser, fold, inner))
    return Kept(model, chosen, float(validation.scores[fitted.chosen]), seconds)


def _calibration(
    chosen: Candidate, final: Recogniser, whole: Fold, inner: InnerFolds
) -> Calibration:
    """On the distances that the chosen candidate gives to the inner folds' held-out samples.

    They are brought to the scale of the `final` fit, by samples that both have learned from.
    """
    labels, classes = whole.features.labels, whole.classes
    assert labels is not None
    wanted = max(200, min(CALIBRATED_SAMPLES, CALIBRATED_VALUES // len(classes)))
    distances, truth = [], list[int]()
    for fold, held in inner:
        if len(truth) < wanted / 2 and len(fold.classes) == len(classes):
            held = held[:: -(-len(held) // wanted)]
            with suppress(*NUMERICAL_FAILURES):
                own, _ = fold.thinned(5 * CALIBRATED_SAMPLES).fit(chosen)
                rows = partial(fold.features.rows, chosen.recipe)
                shared = rows(fold.train[:: -(-len(fold.train) // SCALE_SAMPLES)])
                sizes = [each.distances(shared).mean() or 1.0 for each in (final, own)]
                distances.append(finite(own.distances(rows(held)) * sizes[0] / sizes[1]))
                truth += np.searchsorted(classes, labels[held]).tolist()
    return Calibration.fit(np.vstack(distances), np.array(truth)) if truth else Calibration()
