"""In each split, choose a candidate by its inner folds and fit it. No test sample is used."""

from pathlib import Path

from tangentlab.catalogue.methods import METHODS
from tangentlab.config.experiment import Entry
from tangentlab.evaluation.few_labels import choose
from tangentlab.evaluation.selection import fit_best
from tangentlab.model import hdf5, parts
from tangentlab.progress import tracked
from tangentlab.stages.job import RunningJob
from tangentlab.stages.stored.folds import StoredFolds


def run(
    job: RunningJob,
    entry: Entry,
    false_accept_rate: float | None,
    splits: list[int],
    **inputs: list[Path],
) -> None:
    folds = StoredFolds(**inputs)
    candidates = folds.search(entry, job.memory_gb).candidates
    with job.create() as file:
        for name in tracked(splits, len(splits), "splits"):
            fold = folds.outer(name)
            validation = choose(fold, folds.inner(name), candidates)
            fitted = fit_best(fold, candidates, validation, false_accept_rate)
            group = file.create_group(str(name))
            group["chosen"], group["inner_scores"] = fitted.chosen, validation.scores
            hdf5.put_json(group, "failures", validation.failures)
            if METHODS[entry.method].kept:
                parts.put(group, "model", fitted.recogniser, fitted.training.samples)
