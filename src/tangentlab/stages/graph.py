"""Find each training sample's neighbours: for each PCA size, once for every k."""

from contextlib import suppress
from itertools import product
from pathlib import Path

import numpy as np

from tangentlab.catalogue.methods import METHODS
from tangentlab.catalogue.values import Grid
from tangentlab.evaluation.sweep import NUMERICAL_FAILURES
from tangentlab.fitting import Training, graph_grid
from tangentlab.fitting.grids import grid_of
from tangentlab.stages.job import RunningJob
from tangentlab.stages.stored.folds import StoredFolds


def run(
    job: RunningJob,
    grid: Grid,
    method: str | None,
    splits: list[int],
    inner: bool,
    **inputs: list[Path],
) -> None:
    """method: the one whose defaults fill in the grid, if it has its own."""
    folds = StoredFolds(**inputs)
    grids = [
        grid_of(METHODS[method].load(), shape, grid) if method else graph_grid(shape, grid)
        for shape in folds.features.shapes(folds.splits.smallest)
    ]

    def search(path: str, recipe: int, training: Training) -> None:
        count, sizes = len(training.samples), grids[recipe]["pca"]
        k, training.upcoming = min(max(grids[recipe]["n_neighbors"]), count - 1), {"pca": sizes}
        for pca, how in product(sizes, grid.get("search", ["exact"])):
            with suppress(*NUMERICAL_FAILURES):  # `fit` meets the same failure, and reports it
                _, reduced = training.reduced(pca, how)
                if (name := f"{path}/{reduced.graph_name}") not in file:
                    file[name] = reduced.neighbours(k).astype(np.min_scalar_type(count))

    with job.create() as file:
        folds.for_each_training_set(search, splits, inner)
