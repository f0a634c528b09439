"""Score each split's choice on its test part, and the whole grid for `best_on_test`."""

import json
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np

from tangentlab.catalogue.methods import METHODS
from tangentlab.config.experiment import Entry
from tangentlab.evaluation.candidates import Candidate, search_of
from tangentlab.evaluation.selection import fit_best, validate
from tangentlab.evaluation.sweep import NUMERICAL_FAILURES
from tangentlab.evaluation.testing import assess, grid_scores
from tangentlab.model import hdf5
from tangentlab.numerics import Array
from tangentlab.progress import tracked
from tangentlab.stages.job import RunningJob
from tangentlab.stages.stored.folds import StoredFolds

ROUGH_GRID = 1000  # training samples, past which a default grid is fitted as in the inner folds


def run(
    job: RunningJob,
    entry: Entry,
    false_accept_rate: float | None,
    splits: list[int],
    **inputs: list[Path],
) -> None:
    folds = StoredFolds(**inputs)
    search = folds.search(entry, job.memory_gb)
    with job.create() as file:
        hdf5.put_json(file, "search", asdict(search))
        for name in tracked(splits, len(splits), "splits"):
            outcome = _outcome(folds, name, entry, search.candidates, false_accept_rate)
            for key, value in outcome.items():
                file[f"splits/{name}/{key}"] = value


def _outcome(
    folds: StoredFolds, name: int, entry: Entry, candidates: list[Candidate], rate: float | None
) -> dict[str, Any]:
    """The fields of an `Outcome`."""
    fold, split, validation = folds[name][0], folds.splits[name], folds.validation(name)
    grid, swept = np.full((len(candidates), 2), np.nan), None
    if (has_grid := not METHODS[entry.method].chooses) and candidates[1:]:
        is_rough = len(fold.train) > ROUGH_GRID and not (entry.grid or split.thorough)
        swept_fold = replace(fold, rough=is_rough)
        grid, swept = grid_scores(swept_fold, split.test, candidates, validation.order[0])
    if swept and not rate:
        number, recogniser = validation.order[0], swept
    else:
        number, (recogniser, *_) = fit_best(fold, candidates, validation, rate)
    chosen = candidates[number]
    outcome = assess(recogniser, fold, chosen.recipe, split)
    if has_grid:
        grid[number] = outcome["scores"]
    if len(split.unlabelled) and not chosen.spec.unlabelled:
        outcome["labels_alone"] = outcome["scores"]
    elif len(split.unlabelled):
        with suppress(*NUMERICAL_FAILURES):  # the labelled samples may be too few for it
            outcome["labels_alone"] = _labels_alone(folds, entry, name)
    return outcome | {
        "grid": grid,
        "chosen": number,
        "inner_scores": validation.scores,
        "failures": json.dumps(validation.failures),
    }


def _labels_alone(folds: StoredFolds, entry: Entry, name: int) -> Array:
    """A split's scores after the entry's whole search, done again with no unlabelled sample."""
    shapes = [shape.labelled for shape in folds.features.shapes(folds.splits.smallest)]
    candidates = search_of(entry.method, entry.grid, folds.features.recipes, shapes).candidates
    fold, inner = folds[name]
    (validation,) = validate([[(each.thinned(0), held) for each, held in inner]], candidates)
    number, fit = fit_best(fold.thinned(0), candidates, validation)
    recipe = candidates[number].recipe
    return assess(fit.recogniser, fold.thinned(0), recipe, folds.splits[name])["scores"]
