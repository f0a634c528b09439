"""Score each split's fitted model on its test part, and then the whole grid for `best_on_test`."""

from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

import numpy as np

from tangentlab.catalogue.methods import METHODS
from tangentlab.config.experiment import Entry
from tangentlab.evaluation.candidates import search_of
from tangentlab.evaluation.selection import fit_best, validate
from tangentlab.evaluation.sweep import NUMERICAL_FAILURES
from tangentlab.evaluation.testing import assess, grid_scores
from tangentlab.model import hdf5, parts
from tangentlab.numerics import Array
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
            chosen = candidates[fitted["chosen"][()]]
            recipe = chosen.recipe
            if "model" in fitted:
                _, training = fold.seen_by(chosen).training(recipe)
                recogniser = parts.get(fitted["model"], training.samples)
            else:
                only = [chosen]
                recogniser = fit_best(fold, only, validate([], only), false_accept_rate).recogniser
            outcome = assess(recogniser, fold, recipe, split)
            if METHODS[entry.method].chooses:
                outcome["grid"] = np.full((len(candidates), 2), np.nan)
            elif len(candidates) == 1:
                outcome["grid"] = outcome["scores"][None]
            else:
                outcome["grid"] = grid_scores(fold, split.test, candidates)
            if len(split.unlabelled) and not chosen.spec.unlabelled:
                outcome["labels_alone"] = outcome["scores"]
            elif len(split.unlabelled):
                with suppress(*NUMERICAL_FAILURES):  # the labelled samples may be too few for it
                    outcome["labels_alone"] = _labels_alone(folds, entry, name)
            for key in ("chosen", "inner_scores", "failures"):
                outcome[key] = fitted[key][()]
            for key, value in outcome.items():
                file[f"splits/{name}/{key}"] = value


def _labels_alone(folds: StoredFolds, entry: Entry, name: int) -> Array:
    """A split's scores after the entry's whole search, done again with no unlabelled sample."""
    shapes = [shape.labelled for shape in folds.shapes()]
    candidates = search_of(entry.method, entry.grid, folds.features.recipes, shapes).candidates
    inner = [(fold.thinned(0), held) for fold, held in folds.inner(name)]
    fold = folds.outer(name).thinned(0)
    fitted = fit_best(fold, candidates, validate(inner, candidates))
    recipe = candidates[fitted.chosen].recipe
    return assess(fitted.recogniser, fold, recipe, folds.splits[name])["scores"]
