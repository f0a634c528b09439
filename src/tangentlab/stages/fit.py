"""In each split, choose a candidate by its inner folds and fit it, without the test part."""

from dataclasses import replace
from pathlib import Path

from tangentlab.catalogue.methods import METHODS
from tangentlab.config.experiment import Entry
from tangentlab.evaluation.few_labels import choose
from tangentlab.evaluation.selection import fit_best
from tangentlab.progress import tracked
from tangentlab.stages.job import RunningJob
from tangentlab.stages.stored.folds import StoredFolds, write_model, write_validation


def run(
    job: RunningJob,
    entry: Entry,
    false_accept_rate: float | None,
    splits: list[int],
    **inputs: list[Path],
) -> None:
    stored, spec = StoredFolds(**inputs), METHODS[entry.method]
    candidates, folds = stored.search(entry, job.memory_gb).candidates, [stored[n] for n in splits]
    # `evaluate` fits a whole grid for `best_on_test`, and so gets the winner for nothing.
    fits = spec.kept and (spec.chooses or len(candidates) == 1 or false_accept_rate)
    chosen = zip(splits, folds, choose(folds, candidates), strict=True)
    what = "fits" if candidates[1:] else "splits"
    with job.create() as file:
        for name, (fold, _), validation in tracked(chosen, len(splits), what):
            if fits:
                number, fit = fit_best(fold, candidates, validation, false_accept_rate)
                write_model(file, fold, fit, candidates[number])
                order = validation.order[validation.order.index(number) :]
                validation = replace(validation, order=order)
            write_validation(file, name, validation)
