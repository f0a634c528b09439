"""The training side of a split or inner fold. Everything that is learned starts here."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from tangentlab.evaluation.candidates import Candidate
from tangentlab.fitting import Recogniser, Shape, Training, learn
from tangentlab.numerics import Array, Embedding, Ints
from tangentlab.prepare.recipe import Recipe


@dataclass(frozen=True)
class Features:
    """All samples of an experiment, after the steps that run once.

    `of(recipe)` gives them under the recipe of that number, and `copies(recipe, rows)` the
    augmented copies of some: (len(rows), n_copies, n_features).
    """

    recipes: Sequence[Recipe]
    of: Callable[[int], Array]
    labels: Ints | None
    copies: Callable[[int, Ints], Array] | None = None

    def rows(self, recipe: int, rows: Ints) -> Array:
        """The features of some samples, without a copy where they lie together."""
        together = len(rows) and np.array_equal(rows, np.arange(rows[0], rows[0] + len(rows)))
        return self.of(recipe)[slice(rows[0], rows[-1] + 1) if together else rows]


@dataclass(frozen=True)
class Fold:
    """restore: hands a recipe's training set what earlier stages have stored for it."""

    features: Features
    train: Ints
    restore: Callable[[int, Training], None] | None = None

    @property
    def classes(self) -> Ints:
        """The labels that occur in training; the methods number them from 0."""
        assert self.features.labels is not None
        return np.unique(self.features.labels[self.train])

    def training(self, number: int) -> tuple[list[Embedding], Training]:
        """What the recipe of this number learns here, and the training set after it."""
        recipe, labels = self.features.recipes[number], self.features.labels
        samples, sources = self.features.rows(number, self.train), self.train
        if recipe.n_copies:
            assert self.features.copies is not None
            copies = self.features.copies(number, self.train)
            samples = np.vstack([samples, copies.reshape(-1, samples.shape[1])])
            sources = np.concatenate([sources, np.repeat(sources, recipe.n_copies)])
        steps, samples = recipe.fit(samples)
        if labels is not None:
            labels = np.searchsorted(self.classes, labels[sources])
        training = Training(samples, labels, recipe.image)
        if self.restore:
            self.restore(number, training)
        return steps, training

    def fit(self, candidate: Candidate) -> tuple[Recogniser, Training]:
        steps, training = self.training(candidate.recipe)
        return learn(candidate.module, training, candidate.settings).after(*steps), training


def shape_of(recipe: Recipe, rows: Array, train: Ints, labels: Ints | None) -> Shape:
    """Of a training part. rows: its features, or any one's if the recipe learns nothing."""
    factor, width = 1 + recipe.n_copies, recipe.fit(rows)[1].shape[1]
    sizes = [] if labels is None else np.unique(labels[train], return_counts=True)[1].tolist()
    return Shape(factor * len(train), width, tuple(factor * size for size in sizes), recipe.image)
