"""Choose settings by cross-validation, and write the model to keep."""

from pathlib import Path

import numpy as np

from tangentlab.config.experiment import Entry
from tangentlab.csv_output import write_csv
from tangentlab.model import hdf5, parts
from tangentlab.model.file import save
from tangentlab.model.training import train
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
    stored = list(map(StoredDataset, datasets))
    folds, index = StoredFolds(**inputs), joint_index(stored)
    fold, inner, classes = folds.outer(FINAL), folds.inner(FINAL), folds.splits.classes
    candidates = folds.search(entry, job.memory_gb, folds.splits[FINAL]).candidates
    kept = train(
        entry.method, candidates, fold, inner, classes, stored[0].samples, false_accept_rate
    )
    model = kept.model
    model_path, table = [*job.products, None, None][:2]
    if model_path:
        save(model, model_path)
    # An entry of this name may have had a method that projects, whose coordinates no longer hold.
    if model_path and not table:
        job.ledger.withdraw(model_path.parents[1] / "embeddings" / f"{model_path.stem}.csv")
    with job.create() as file:
        file.attrs["seconds"] = kept.seconds
        hdf5.put_json(file, "params", model.params)
        if model_path:
            file.attrs["model"] = str(model_path.relative_to(job.results))
        unlabelled = np.union1d(fold.unlabelled, np.flatnonzero(index.encoded_labels()[1] < 0))
        if model_path and len(unlabelled):
            distances = model.recogniser.distances(folds.features.of(kept.chosen.recipe))
            file["unlabelled"], file["distances"] = unlabelled, distances[unlabelled]
        if table:
            embedding = model.recogniser.transform(folds.features.of(kept.chosen.recipe))
            parts.put(file, "embedding", embedding)
            header = ["sample", "label", *(f"y{n + 1}" for n in range(embedding.shape[1]))]
            rows = zip(index.ids, index.labels or [""] * len(index), embedding, strict=True)
            write_csv(table, header, ([name, label, *row.tolist()] for name, label, row in rows))
