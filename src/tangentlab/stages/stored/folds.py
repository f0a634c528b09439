"""The files of `preprocess`, `split`, `pca` and `graph`, as the folds that they describe."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from tangentlab.config.experiment import Entry
from tangentlab.data.kinds import Kind
from tangentlab.evaluation.candidates import Search, search_of
from tangentlab.evaluation.folds import Features, Fold, folds_of, shape_of
from tangentlab.evaluation.memory import check_memory
from tangentlab.evaluation.selection import InnerFolds
from tangentlab.evaluation.splits import Split
from tangentlab.fitting import Shape, Training
from tangentlab.model import hdf5, parts
from tangentlab.numerics import Array, Ints
from tangentlab.prepare.recipe import Recipe
from tangentlab.progress import tracked
from tangentlab.stages.stored.splits import StoredSplits


class StoredFolds:
    """A fold's path in the files is `<split>/<outer or number>`."""

    def __init__(
        self,
        features: Sequence[Path],
        split: Sequence[Path],
        pca: Sequence[Path] = (),
        graph: Sequence[Path] = (),
    ) -> None:
        self._file, self.splits = hdf5.read(*features), StoredSplits(*split)
        self._pca: Any = hdf5.read(*pca) if pca else {}
        self._graph: Any = hdf5.read(*graph) if graph else {}
        kind = Kind.from_json(hdf5.get_json(self._file, "kind"))
        self.features = Features(
            [Recipe.from_json(kind, choices) for choices in hdf5.get_json(self._file, "recipes")],
            lru_cache(1)(lambda recipe: self._file[f"features/{recipe}"][()]),
            self.splits.labels,
            self._copies,
        )

    def _copies(self, recipe: int, rows: Ints) -> Array:
        ascending, back = np.unique(rows, return_inverse=True)
        return self._file[f"copies/{recipe}"][ascending][back]

    def shapes(self, split: Split | None = None) -> list[Shape]:
        """For each recipe; by default those of the smallest training part."""
        split, shapes = split or self.splits.smallest, []
        train = split.train
        for n, recipe in enumerate(self.features.recipes):
            rows = (
                self.features.rows(n, train) if recipe.learns else self._file[f"features/{n}"][:1]
            )
            shapes.append(shape_of(recipe, rows, split, self.splits.labels))
        return shapes

    def search(self, entry: Entry, memory_gb: float | None, split: Split | None = None) -> Search:
        shapes = self.shapes(split)
        search = search_of(entry.method, entry.grid, self.features.recipes, shapes)
        check_memory(search, shapes, memory_gb)
        return search

    def outer(self, name: int | str) -> Fold:
        return self._stored(f"{name}/outer", folds_of(self.features, self.splits[name])[0])

    def inner(self, name: int | str) -> InnerFolds:
        found = enumerate(folds_of(self.features, self.splits[name])[1])
        return [(self._stored(f"{name}/{number}", fold), held) for number, (fold, held) in found]

    def training_sets(self, splits: list[int], inner: bool) -> Iterator[tuple[str, int, Training]]:
        """Path, recipe and training set of every fold of these splits."""
        for recipe in range(len(self.features.recipes)):
            for name in tracked(splits, len(splits), "splits"):
                others = {str(n): fold for n, (fold, _) in enumerate(self.inner(name)) if inner}
                for part, fold in ({"outer": self.outer(name)} | others).items():
                    yield f"{name}/{part}/{recipe}", recipe, fold.training(recipe)[1]

    def _stored(self, path: str, fold: Fold) -> Fold:
        return replace(fold, restore=partial(self._restore, path))

    def _restore(self, path: str, recipe: int, training: Training) -> None:
        path = f"{path}/{recipe}"
        if path in self._pca:
            training.eigenpairs = parts.get(self._pca[path])
        if path in self._graph:
            training.reduced_graphs = {name: rows[()] for name, rows in self._graph[path].items()}
