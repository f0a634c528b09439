"""The training side of a split or inner fold. Everything that is learned starts here."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from tangentlab.evaluation.candidates import Candidate
from tangentlab.evaluation.splits import Split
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
    """restore: hands a recipe's training set what earlier stages have stored for it.

    unlabelled: the samples that train besides `train`. Their labels, if any, are never read.
    """

    features: Features
    train: Ints
    restore: Callable[[int, Training], None] | None = None
    unlabelled: Ints = field(default_factory=lambda: np.arange(0))

    def thinned(self, most: int) -> "Fold":
        """With at most so many of the unlabelled samples."""
        if len(self.unlabelled) <= most:
            return self
        some = np.random.default_rng(0).choice(self.unlabelled, most, replace=False)
        return replace(self, restore=None, unlabelled=np.sort(some))

    def seen_by(self, candidate: Candidate) -> "Fold":
        return self if candidate.spec.unlabelled else self.thinned(0)

    @property
    def classes(self) -> Ints:
        """The labels that occur in training; the methods number them from 0."""
        assert self.features.labels is not None
        return np.unique(self.features.labels[self.train])

    def training(self, number: int) -> tuple[list[Embedding], Training]:
        """What the recipe of this number learns here, and the training set after it."""
        recipe, labels = self.features.recipes[number], self.features.labels
        rows = np.union1d(self.train, self.unlabelled) if len(self.unlabelled) else self.train
        samples, sources = self.features.rows(number, rows), rows
        if recipe.n_copies:
            assert self.features.copies is not None
            copies = self.features.copies(number, rows)
            samples = np.vstack([samples, copies.reshape(-1, samples.shape[1])])
            sources = np.concatenate([sources, np.repeat(sources, recipe.n_copies)])
        steps, samples = recipe.fit(samples)
        if labels is not None:
            numbers = np.full(len(labels), -1)
            numbers[self.train] = np.searchsorted(self.classes, labels[self.train])
            labels = numbers[sources]
        training = Training(samples, labels, recipe.image)
        if self.restore:
            self.restore(number, training)
        return steps, training

    def fit(self, candidate: Candidate) -> tuple[Recogniser, Training]:
        steps, training = self.seen_by(candidate).training(candidate.recipe)
        return learn(candidate.module, training, candidate.settings).after(*steps), training


def folds_of(features: Features, split: Split) -> tuple[Fold, list[tuple[Fold, Ints]]]:
    """A split's whole training side, and each inner fold with the samples that it holds out."""
    inner = [
        (Fold(features, train, unlabelled=split.unlabelled_in(number)), held)
        for number, (train, held) in enumerate(split.inner())
    ]
    return Fold(features, split.train, unlabelled=split.unlabelled), inner


def shape_of(recipe: Recipe, rows: Array, split: Split, labels: Ints | None) -> Shape:
    """Of a training part. rows: its features, or any one's if the recipe learns nothing."""
    factor, width = 1 + recipe.n_copies, recipe.fit(rows)[1].shape[1]
    train, count = split.train, len(split.train) + len(split.unlabelled)
    sizes = [] if labels is None else np.unique(labels[train], return_counts=True)[1].tolist()
    return Shape(factor * count, width, tuple(factor * size for size in sizes), recipe.image)
