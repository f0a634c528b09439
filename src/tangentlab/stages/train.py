"""Write the model to keep, with settings that cross-validation chose."""

from pathlib import Path

import numpy as np

from tangentlab.config.experiment import Entry
from tangentlab.config.split import FINAL
from tangentlab.csv_output import write_numbers
from tangentlab.evaluation.candidates import Search
from tangentlab.evaluation.few_labels import choose
from tangentlab.evaluation.memory import check_memory
from tangentlab.evaluation.scores import dominant_samples
from tangentlab.evaluation.selection import elected
from tangentlab.model import hdf5
from tangentlab.model.file import save
from tangentlab.model.training import train
from tangentlab.stages.job import RunningJob
from tangentlab.stages.stored.datasets import StoredDataset, joint_index
from tangentlab.stages.stored.folds import StoredFolds


def run(
    job: RunningJob,
    entry: Entry,
    false_accept_rate: float | None,
    **inputs: list[Path],
) -> None:
    """With the files of `fit`, it takes the splits' choice in place of a search of its own."""
    folds, index = StoredFolds(**inputs), joint_index(list(map(StoredDataset, inputs["datasets"])))
    (fold, inner), splits = folds[FINAL], folds.splits
    if "fit" in inputs:
        candidates = folds.search(entry, job.memory_gb).candidates
        validation = elected(list(map(folds.validation, range(splits.count))), candidates)
        winner = Search([candidates[validation.order[0]]], {})
        check_memory(winner, folds.features.shapes(splits[FINAL]), job.memory_gb)
    else:
        candidates = folds.search(entry, job.memory_gb, splits[FINAL]).candidates
        (validation,) = choose([(fold, inner)], candidates)
    kept = train(
        entry.method, candidates, validation, fold, inner, splits.classes, false_accept_rate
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
            rows = folds.features.rows(kept.chosen.recipe, unlabelled)
            file["unlabelled"], file["distances"] = unlabelled, model.recogniser.distances(rows)
        if table:
            embedding = model.recogniser.transform(folds.features.rows(kept.chosen.recipe))
            file["plane"], file["dominant"] = embedding[:, :2], dominant_samples(embedding)
            header = ["sample", "label", *(f"y{n + 1}" for n in range(embedding.shape[1]))]
            names = zip(index.ids, index.labels or [""] * len(index), strict=True)
            write_numbers(table, header, names, embedding)
