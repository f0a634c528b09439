"""All samples of an experiment as rows of features, under each of its recipes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tangentlab.data.dataset import Samples
from tangentlab.evaluation.splits import Split
from tangentlab.fitting import Shape
from tangentlab.numerics import Array, Ints, stack_blocks
from tangentlab.prepare.recipe import Recipe


@dataclass(frozen=True)
class Features:
    """A recipe goes by its number.

    kept: all rows, as `Recipe.kept` gives them. first: the first of them, where that is quicker.
    samples: before any step. Copies are made of them only once a fold asks for those.
    """

    recipes: Sequence[Recipe]
    kept: Callable[[int], NDArray[Any]]
    labels: Ints | None
    first: Callable[[int], NDArray[Any]] | None = None
    samples: Callable[[], Samples] | None = None
    _copies: dict[tuple[int, int], NDArray[np.float32]] = field(default_factory=dict)

    @classmethod
    def of(cls, samples: Samples, recipes: Sequence[Recipe], labels: Ints | None) -> "Features":
        """As `auto` has them in the workflow, but in memory."""

        def kept(number: int, some: Samples = samples) -> NDArray[Any]:
            batches = recipes[number].batches(some)
            return np.concatenate([recipes[number].kept(each, None, True) for each in batches])

        return cls(
            recipes, lru_cache(1)(kept), labels, lambda n: kept(n, samples[:1]), lambda: samples
        )

    def rows(self, recipe: int, rows: Ints | None = None) -> Array:
        """Of some samples or all, after the steps that run once."""
        kept, scaled = self.kept(recipe), self.recipes[recipe].scaled
        rows = np.arange(len(kept)) if rows is None else rows
        if not len(rows):
            return np.empty((0, kept.shape[1]))
        return stack_blocks(lambda part: scaled(kept[rows[part]]), len(rows), kept.shape[1])

    def copies(self, recipe: int, rows: Ints) -> list[NDArray[np.float32]]:
        """For each of these samples, its augmented copies: (n_copies, n_features)."""
        assert self.samples is not None
        if new := [row for row in rows.tolist() if (recipe, row) not in self._copies]:
            samples, maker = self.samples(), self.recipes[recipe]
            batches = maker.batches(
                samples[new] if isinstance(samples, np.ndarray) else [samples[row] for row in new]
            )
            made = (copies for batch in batches for copies in maker.copies(batch))
            self._copies.update(zip(((recipe, row) for row in new), made, strict=True))
        return [self._copies[recipe, row] for row in rows.tolist()]

    def shapes(self, split: Split) -> list[Shape]:
        """Of a split's training part, under each recipe."""
        first = self.first or (lambda number: self.kept(number)[:1])
        return [
            shape_of(
                each, self.rows(n, split.train) if each.learns else first(n), split, self.labels
            )
            for n, each in enumerate(self.recipes)
        ]


def shape_of(recipe: Recipe, rows: Array, split: Split, labels: Ints | None) -> Shape:
    """Of a training part. rows: its features, or any one's if the recipe learns nothing."""
    factor, width = 1 + recipe.n_copies, recipe.fit(rows)[1].shape[1]
    train, count = split.train, len(split.train) + len(split.unlabelled)
    sizes = [] if labels is None else np.unique(labels[train], return_counts=True)[1].tolist()
    return Shape(factor * count, width, tuple(factor * size for size in sizes), recipe.image)
