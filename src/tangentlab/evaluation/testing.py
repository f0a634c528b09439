"""Scoring on a split's test part. Nothing here feeds back into a choice or a model."""

import time
from collections.abc import Sequence
from typing import Any

import numpy as np

from tangentlab.evaluation.candidates import Candidate
from tangentlab.evaluation.folds import Fold
from tangentlab.evaluation.scores import Trustworthiness, balanced_weights
from tangentlab.evaluation.splits import Split
from tangentlab.evaluation.sweep import Sweep, finite
from tangentlab.fitting import Recogniser, closest
from tangentlab.numerics import Array, Ints


def assess(recogniser: Recogniser, fold: Fold, recipe: int, split: Split) -> dict[str, Any]:
    """The fields of an `Outcome` that come of testing the fitted model."""
    test = split.test
    samples, labels = fold.features.rows(recipe, test), fold.features.labels
    started = time.perf_counter()
    if labels is None:
        embedded = finite(recogniser.transform(samples))
        seconds = time.perf_counter() - started
        prepared = Recogniser().after(*fold.training(recipe)[0])
        trust = Trustworthiness(prepared.transform(samples))(embedded)
        return {"seconds": seconds, "scores": np.array([trust, trust])}

    distances = finite(recogniser.distances(samples))
    predicted = fold.classes[closest(distances)]
    seconds = time.perf_counter() - started
    hits = predicted == labels[test]
    own = np.where(fold.classes == labels[test, None], distances, np.inf).min(axis=1, keepdims=True)
    ranks = np.where(hits, 1, np.maximum(2, (distances <= own).sum(axis=1) + np.isinf(own[:, 0])))
    scores = _averages(hits[None].astype(float), labels[test])[0]
    found = {"seconds": seconds, "scores": scores, "predicted": predicted, "rank": ranks}
    if recogniser.threshold is not None:
        unknown = recogniser.distances(fold.features.rows(recipe, split.unknown))
        found |= {"threshold": recogniser.threshold}
        found["strangeness"] = recogniser.strangeness(distances)
        found["unknown_strangeness"] = recogniser.strangeness(unknown)
    return found


def grid_scores(
    fold: Fold, test: Ints, candidates: Sequence[Candidate], chosen: int
) -> tuple[Array, Recogniser | None]:
    """Every candidate's scores on the test part, for `best_on_test`: (n_candidates, 2). The one
    that was chosen beforehand is left to `assess`, but its fit is given, as it shares the work.
    """
    labels = np.zeros_like(test) if fold.features.labels is None else fold.features.labels[test]
    found = Sweep(fold, test, candidates, keep=chosen)
    return _averages(found.scores, labels), found.kept


def _averages(scores: Array, labels: Ints) -> Array:
    """Plain and balanced."""
    balanced = np.einsum("cs,s->c", scores, balanced_weights(labels))
    return np.column_stack([scores.mean(axis=1), balanced])
