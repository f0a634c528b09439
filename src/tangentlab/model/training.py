"""Training the model to keep, for the workflow and for `Auto` alike."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from tangentlab.catalogue.methods import METHODS
from tangentlab.evaluation.candidates import Candidate
from tangentlab.evaluation.folds import Fold, InnerFolds
from tangentlab.evaluation.selection import Validation, fit_best
from tangentlab.evaluation.sweep import NUMERICAL_FAILURES, finite
from tangentlab.fitting import Recogniser, Training
from tangentlab.fitting.pipeline import matcher
from tangentlab.model.calibration import Calibration
from tangentlab.model.trained import Model
from tangentlab.numerics import Array, Ints, Linear

CALIBRATED_SAMPLES, CALIBRATED_VALUES = 2000, 2**17  # more would add time and no precision
SCALE_SAMPLES = 32
SETTLED = 50  # samples for each principal axis, past which a few more hardly move a projection


class Kept(NamedTuple):
    """score: the chosen candidate's, in the inner folds. seconds: of its fit alone."""

    model: Model
    chosen: Candidate
    score: float
    seconds: float


def train(
    method: str,
    candidates: Sequence[Candidate],
    validation: Validation,
    fold: Fold,
    inner: InnerFolds,
    classes: Sequence[str],
    false_accept_rate: float | None = None,
) -> Kept:
    """classes: the names of the labels that the fold's features have."""
    number, (recogniser, seconds, _) = fit_best(fold, candidates, validation, false_accept_rate)
    chosen = candidates[number]
    features, labelled = fold.features, fold.features.labels is not None
    recipe = features.recipes[chosen.recipe]
    assert features.samples is not None
    model = Model(
        method,
        chosen.params,
        [classes[label] for label in fold.classes] if labelled else [],
        replace(recipe, kind=recipe.kind.trained_on(features.samples, fold.train)),
        features.kept(chosen.recipe).shape[1],
        recogniser,
    )
    if labelled and METHODS[method].kept:
        model = replace(model, calibration=_calibration(chosen, model.recogniser, fold, inner))
    return Kept(model, chosen, float(validation.scores[number]), seconds)


def _calibration(
    chosen: Candidate, final: Recogniser, whole: Fold, inner: InnerFolds
) -> Calibration:
    """On the distances that the chosen candidate gives to the inner folds' held-out samples.

    They are brought to the scale of the `final` fit, by samples that both have learned from.
    """
    labels, classes = whole.features.labels, whole.classes
    assert labels is not None
    wanted = max(200, min(CALIBRATED_SAMPLES, CALIBRATED_VALUES // len(classes)))
    rows, found, truth = partial(whole.features.rows, chosen.recipe), [], list[int]()

    def tried(fold: Fold, held: Ints) -> tuple[Array, Array]:
        """Distances in units of those of some training samples; and these samples."""
        own = _refitted(chosen, final, fold)
        shared = rows(fold.train[:: -(-len(fold.train) // SCALE_SAMPLES)])
        return finite(own.distances(rows(held)) / (own.distances(shared).mean() or 1.0)), shared

    for fold, held in inner:
        if len(truth) < wanted / 2 and len(fold.classes) == len(classes):
            held = held[:: -(-len(held) // wanted)]
            with suppress(*NUMERICAL_FAILURES):
                found.append(tried(fold, held))
                truth += np.searchsorted(classes, labels[held]).tolist()
    distances = [each * (final.distances(shared).mean() or 1.0) for each, shared in found]
    return Calibration.fit(np.vstack(distances), np.array(truth)) if truth else Calibration()


def _refitted(chosen: Candidate, final: Recogniser, fold: Fold) -> Recogniser:
    """The candidate on a fold. Where its projection has settled, only the matching is new."""
    features = fold.features
    if features.recipes[chosen.recipe].n_copies or not _has_settled(chosen, final, len(fold.train)):
        return fold.thinned(5 * CALIBRATED_SAMPLES).fit(chosen).recogniser
    assert features.labels is not None
    labels = np.searchsorted(fold.classes, features.labels[fold.train])
    embedded = final.transform(features.rows(chosen.recipe, fold.train))
    return Recogniser(final.steps, matcher(embedded, Training(embedded, labels), chosen.settings))


def _has_settled(chosen: Candidate, final: Recogniser, n_samples: int) -> bool:
    if not (chosen.spec.stages and "metric" in chosen.settings):
        return False
    size = chosen.settings.get("pca", chosen.settings.get("n_components"))
    has_many = isinstance(size, int) and n_samples >= max(SETTLED * size, 2 * CALIBRATED_SAMPLES)
    return has_many and isinstance(final.steps[-1], Linear)
