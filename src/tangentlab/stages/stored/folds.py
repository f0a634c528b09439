"""The files of the stages up to `fit`, as the folds that they describe."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from numpy.typing import NDArray

from tangentlab.config.experiment import Entry
from tangentlab.config.split import FINAL
from tangentlab.data.kinds import Kind
from tangentlab.evaluation.candidates import Candidate, Search, search_of
from tangentlab.evaluation.features import Features
from tangentlab.evaluation.folds import Fit, Fold, InnerFolds, folds_of
from tangentlab.evaluation.memory import check_memory
from tangentlab.evaluation.selection import Validation
from tangentlab.evaluation.splits import Split
from tangentlab.fitting import Training
from tangentlab.model import hdf5, parts
from tangentlab.prepare.recipe import Recipe
from tangentlab.progress import tracked
from tangentlab.stages.stored.datasets import StoredDataset
from tangentlab.stages.stored.splits import StoredSplits


class StoredFolds:
    """What was learned from a fold lies under the fold's name, whichever splits have that fold."""

    def __init__(
        self,
        datasets: Sequence[Path],
        features: Sequence[Path],
        split: Sequence[Path],
        pca: Sequence[Path] = (),
        graph: Sequence[Path] = (),
        fit: Sequence[Path] = (),
    ) -> None:
        self._file, self.splits = hdf5.read(*features), StoredSplits(*split)
        self._pca, self._graph, self._fit = (
            list(map(hdf5.read, each)) for each in (pca, graph, fit)
        )
        kind = Kind.from_json(hdf5.get_json(self._file, "kind"))
        self.features = Features(
            [Recipe.from_json(kind, choices) for choices in hdf5.get_json(self._file, "recipes")],
            lru_cache(1)(self._kept),
            self.splits.labels,
            lambda recipe: self._file[f"features/{recipe}/0"][:1],
            cache(lambda: StoredDataset(datasets[0]).samples()),
        )

    def __getitem__(self, name: int | str) -> tuple[Fold, InnerFolds]:
        return folds_of(self.features, self.splits[name], self)

    def _kept(self, recipe: int) -> NDArray[Any]:
        batches = self._file[f"features/{recipe}"]
        return np.concatenate([batches[str(place)][()] for place in range(len(batches))])

    def search(self, entry: Entry, memory_gb: float | None, split: Split | None = None) -> Search:
        """By default for the smallest training part."""
        shapes = self.features.shapes(split or self.splits.smallest)
        search = search_of(entry.method, entry.grid, self.features.recipes, shapes)
        check_memory(search, shapes, memory_gb)
        return search

    def for_each_training_set(
        self, work: Callable[[str, int, Training], None], splits: Sequence[int | str], inner: bool
    ) -> None:
        """work: it gets the path, recipe and training set of each distinct fold of these splits."""
        folds = {}
        for name in splits:
            whole, others = self[name]
            folds[whole.name] = whole
            folds |= {fold.name: fold for fold, _ in others if inner and name != FINAL}
        for recipe in range(len(self.features.recipes)):
            for fold in tracked(folds.values(), len(folds), "inner folds"):
                work(f"{fold.name}/{recipe}", recipe, fold.training(recipe)[1])

    def restore(self, fold: Fold, recipe: int, training: Training) -> None:
        if found := _find(self._pca, f"{fold.name}/{recipe}"):
            training.eigenpairs = parts.get(found)
        if found := _find(self._graph, f"{fold.name}/{recipe}"):
            training.reduced_graphs = {name: rows[()] for name, rows in found.items()}

    def recall(self, fold: Fold, candidate: Candidate) -> Fit | None:
        found = _find(self._fit, f"models/{fold.name}")
        if not found or hdf5.get_json(found, "candidate") != _identity(candidate):
            return None
        samples = cache(lambda: fold.seen_by(candidate).training(candidate.recipe)[1].samples)
        return Fit(parts.get(found["model"], samples), float(found.attrs["seconds"]))

    def validation(self, name: int) -> Validation:
        found = _find(self._fit, f"splits/{name}")
        failures = {int(number): why for number, why in hdf5.get_json(found, "failures").items()}
        return Validation(found["scores"][()], found["order"][()].tolist(), failures)


def write_validation(file: h5py.File, name: int, validation: Validation) -> None:
    group = file.create_group(f"splits/{name}")
    group["scores"], group["order"] = validation.scores, validation.order
    hdf5.put_json(group, "failures", validation.failures)


def write_model(file: h5py.File, fold: Fold, fit: Fit, candidate: Candidate) -> None:
    if (path := f"models/{fold.name}") not in file:
        hdf5.put_json(group := file.create_group(path), "candidate", _identity(candidate))
        parts.put(group, "model", fit.recogniser, fit.samples)
        group.attrs["seconds"] = fit.seconds


def _identity(candidate: Candidate) -> str:
    return repr((candidate.recipe, candidate.method, candidate.settings))


def _find(files: Sequence[h5py.File], path: str) -> Any:
    return next((file[path] for file in files if path in file), None)
