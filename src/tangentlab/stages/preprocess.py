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
            width = recipe.apply(samples[0][:1], cache).size
            features = file.create_dataset(f"features/{number}", (count, width), float)
            copies = file.create_dataset(f"copies/{number}", (count, recipe.n_copies, width), "f4")
            megabytes = 8e-6 * (features.size + copies.size)
            if megabytes > job.facts.get("megabytes", 0):
                job.facts.update(megabytes=megabytes, n_samples=count * (1 + recipe.n_copies))
            rows, batches = slice(0, 0), [b for part in samples for b in recipe.batches(part)]
            for batch in tracked(batches, len(batches), "batches"):
                rows = slice(rows.stop, rows.stop + len(batch))
                features[rows] = recipe.apply(batch, cache)
                if recipe.n_copies:
                    copies[rows] = recipe.copies(batch)
