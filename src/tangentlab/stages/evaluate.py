"""Score each split's fitted model on its test part, and then the whole grid for `best_on_test`."""

from dataclasses import asdict
from pathlib import Path

import numpy as np

from tangentlab.catalogue.methods import METHODS
from tangentlab.config.experiment import Entry
from tangentlab.evaluation.selection import fit_best, validate
from tangentlab.evaluation.testing import assess, grid_scores
from tangentlab.model import hdf5, parts
from tangentlab.progress import tracked
from tangentlab.stages.job import RunningJob
from tangentlab.stages.stored.folds import StoredFolds


def run(
    job: RunningJob,
    entry: Entry,
    false_accept_rate: float | None,
    splits: list[int],
    fit: list[Path],
    **inputs: list[Path],
) -> None:
    folds = StoredFolds(**inputs)
    search = folds.search(entry, job.memory_gb)
    candidates = search.candidates
    with hdf5.read(*fit) as fits, job.create() as file:
        hdf5.put_json(file, "search", asdict(search))
        for name in tracked(splits, len(splits), "splits"):
            fitted, fold, split = fits[str(name)], folds.outer(name), folds.splits[name]
            recipe = candidates[fitted["chosen"][()]].recipe
            if "model" in fitted:
                recogniser = parts.get(fitted["model"], fold.training(recipe)[1].samples)
            else:
                only = [candidates[fitted["chosen"][()]]]
                recogniser = fit_best(fold, only, validate([], only), false_accept_rate).recogniser
            outcome = assess(recogniser, fold, recipe, split)
            if METHODS[entry.method].chooses:
                outcome["grid"] = np.full((len(candidates), 2), np.nan)
            elif len(candidates) == 1:
                outcome["grid"] = outcome["scores"][None]
            else:
                outcome["grid"] = grid_scores(fold, split.test, candidates)
            for key in ("chosen", "inner_scores", "failures"):
                outcome[key] = fitted[key][()]
            for key, value in outcome.items():
                file[f"splits/{name}/{key}"] = value
