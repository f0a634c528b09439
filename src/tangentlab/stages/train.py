"""Choose settings by cross-validation, and write the model to keep."""

import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from tangentlab.config.experiment import Entry
from tangentlab.csv_output import write_csv
from tangentlab.evaluation.selection import fit_best, validate
from tangentlab.model import parts
from tangentlab.model.file import save
from tangentlab.model.trained import Model
from tangentlab.stages.job import RunningJob
from tangentlab.stages.stored.datasets import StoredDataset, joint_index
from tangentlab.stages.stored.folds import StoredFolds
from tangentlab.stages.stored.splits import FINAL


def run(
    job: RunningJob,
    entry: Entry,
    false_accept_rate: float | None,
    datasets: list[Path],
    **inputs: list[Path],
) -> None:
    folds, index = StoredFolds(**inputs), joint_index(list(map(StoredDataset, datasets)))
    fold = folds.outer(FINAL)
    candidates = folds.search(entry, job.memory_gb, fold.train).candidates
    validation = validate(folds.inner(FINAL), candidates)
    started = time.perf_counter()
    fitted = fit_best(fold, candidates, validation, false_accept_rate)
    seconds, chosen = time.perf_counter() - started, candidates[fitted.chosen]

    features, recipe = folds.features.of(chosen.recipe), folds.features.recipes[chosen.recipe]
    if not recipe.kind.image:
        samples = np.asarray(StoredDataset(datasets[0]).samples())[fold.train]
        recipe = replace(recipe, kind=recipe.kind.trained_on(samples))
    classes = [folds.splits.classes[label] for label in fold.classes] if index.labels else []
    model = Model(
        entry.method, chosen.params, classes, recipe, features.shape[1], fitted.recogniser
    )
    model_path, *embedding_paths = job.products
    save(model, model_path)
    # An entry of this name may have had a method that projects, whose coordinates no longer hold.
    if not embedding_paths:
        job.ledger.withdraw(model_path.parents[1] / "embeddings" / f"{model_path.stem}.csv")
    with job.create() as file:
        file.attrs.update(seconds=seconds, model=str(model_path.relative_to(job.results)))
        for path in embedding_paths:
            embedding = fitted.recogniser.transform(features)
            parts.put(file, "embedding", embedding)
            header = ["sample", "label", *(f"y{n + 1}" for n in range(embedding.shape[1]))]
            rows = zip(index.ids, index.labels or [""] * len(index), embedding, strict=True)
            write_csv(path, header, ([name, label, *row.tolist()] for name, label, row in rows))
