"""Decompose each fold's training samples, once for every PCA size."""

from contextlib import suppress
from pathlib import Path

from tangentlab.evaluation.sweep import NUMERICAL_FAILURES
from tangentlab.fitting import Training
from tangentlab.model import parts
from tangentlab.numerics.principal import eigenpairs
from tangentlab.stages.job import RunningJob
from tangentlab.stages.stored.folds import StoredFolds


def run(
    job: RunningJob, size: int, splits: list[int | str], inner: bool, **inputs: list[Path]
) -> None:
    def decompose(path: str, _: int, training: Training) -> None:
        with suppress(*NUMERICAL_FAILURES):  # `fit` meets the same failure, and reports it
            parts.put(file, path, eigenpairs(training.samples, size).head(size))

    with job.create() as file:
        StoredFolds(**inputs).for_each_training_set(decompose, splits, inner)
