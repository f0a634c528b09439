"""The threshold for "none of these", set on classes that a fit has not seen."""

from dataclasses import replace

import numpy as np

from tangentlab.catalogue.steps import FACES
from tangentlab.errors import InputError
from tangentlab.evaluation.candidates import Candidate
from tangentlab.evaluation.folds import Fold
from tangentlab.fitting import Recogniser

CLASS_FOLDS = 10
UNSCALED = ("baseline", "ndane")  # their distances are those of the features


def calibrated(
    recogniser: Recogniser, fold: Fold, candidate: Candidate, false_accept_rate: float
) -> Recogniser:
    """Each tenth of the training classes in turn plays the strangers to a fit on the others."""
    labels = fold.features.labels
    if labels is None or len(fold.classes) < 3:
        raise InputError("open_set needs three classes in training. Add some, or remove open_set.")
    place = int(false_accept_rate * (len(fold.train) + 1))
    if place == 0:
        raise InputError(
            f"{len(fold.train)} training samples cannot measure a false_accept_rate of "
            f"{false_accept_rate}. Use at least {1 / len(fold.train):.2g}."
        )
    if fold.features.recipes[candidate.recipe]["network"] == FACES and candidate.method in UNSCALED:
        recogniser = replace(recogniser, absolute=True)
    turns = np.searchsorted(fold.classes, labels[fold.train]) % CLASS_FOLDS
    scores = []
    for turn in np.unique(turns):
        others = replace(fold, train=fold.train[turns != turn]).fit(candidate).recogniser
        strangers = fold.features.rows(candidate.recipe, fold.train[turns == turn])
        scores.append(recogniser.strangeness(others.distances(strangers)))
    # A new stranger falls below the j-th smallest of n scores with probability j / (n + 1).
    return replace(recogniser, threshold=float(np.sort(np.concatenate(scores))[place - 1]))
