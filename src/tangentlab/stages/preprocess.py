"""Turn samples into rows of features, once for each recipe."""

from pathlib import Path

from tangentlab.catalogue.values import Grid
from tangentlab.evaluation.candidates import recipes_of
from tangentlab.model import hdf5
from tangentlab.progress import tracked
from tangentlab.stages.job import RunningJob
from tangentlab.stages.stored.datasets import StoredDataset


def run(job: RunningJob, datasets: list[Path], grid: Grid, lineup: str | None) -> None:
    """lineup: the method whose recipes these are, if it has its own."""
    own, *others = map(StoredDataset, datasets)
    own.kind = own.kind.beside([other.kind for other in others])
    kind, samples = own.kind, [dataset.like(own) for dataset in (own, *others)]
    found, count = recipes_of(lineup, kind, grid, len(own.index)), sum(map(len, samples))
    cache = job.results / "cache"
    with job.create() as file:
        hdf5.put_json(file, "kind", kind.to_json())
        hdf5.put_json(file, "recipes", [recipe.choices for recipe in found])
        for number, recipe in enumerate(found):
            batches = [batch for part in samples for batch in recipe.batches(part)]
            for place, batch in enumerate(tracked(batches, len(batches), "batches")):
                rows = recipe.kept(batch, cache, single=bool(lineup))
                file[f"features/{number}/{place}"] = rows
            n_samples = count * (1 + recipe.n_copies)
            if (megabytes := 8e-6 * n_samples * rows.shape[1]) > job.facts.get("megabytes", 0):
                job.facts.update(megabytes=megabytes, n_samples=n_samples)
