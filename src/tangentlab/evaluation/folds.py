"""The training side of a split or inner fold. Everything that is learned starts here."""

import hashlib
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from tangentlab.evaluation.candidates import Candidate
from tangentlab.evaluation.features import Features
from tangentlab.evaluation.scores import balanced_weights
from tangentlab.evaluation.splits import Split
from tangentlab.fitting import Recogniser, Training, learn
from tangentlab.numerics import Array, Embedding, Ints

ENOUGH_HELD_OUT = 2500  # samples, past which more would seldom make a better choice


class Fit(NamedTuple):
    """seconds: that it took. samples: those that it learned from, unless it was recalled."""

    recogniser: Recogniser
    seconds: float
    samples: Array | None = None


class Store(Protocol):
    """What earlier stages have learned from folds."""

    def restore(self, fold: "Fold", recipe: int, training: Training) -> None:
        """Hand a training set its principal axes and graphs."""

    def recall(self, fold: "Fold", candidate: Candidate) -> Fit | None: ...


@dataclass(frozen=True, eq=False)
class Fold:
    """unlabelled: the samples that train besides `train`. Their labels, if any, are never read.

    rough: it only helps to choose, and work that can hardly change the choice is skipped.
    """

    features: Features
    train: Ints
    store: Store | None = None
    unlabelled: Ints = field(default_factory=lambda: np.arange(0))
    rough: bool = False

    @cached_property
    def name(self) -> str:
        """The same for all folds that train on the same samples."""
        rows = np.concatenate([self.train, [-1], self.unlabelled], dtype=np.int64)
        return hashlib.sha256(rows.tobytes()).hexdigest()[:24]

    def thinned(self, most: int) -> "Fold":
        """With at most so many of the unlabelled samples."""
        if len(self.unlabelled) <= most:
            return self
        some = np.random.default_rng(0).choice(self.unlabelled, most, replace=False)
        return replace(self, unlabelled=np.sort(some))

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
            samples = np.vstack([samples, *self.features.copies(number, rows)])
            sources = np.concatenate([sources, np.repeat(sources, recipe.n_copies)])
        steps, samples = recipe.fit(samples)
        if labels is not None:
            numbers = np.full(len(labels), -1)
            numbers[self.train] = np.searchsorted(self.classes, labels[self.train])
            labels = numbers[sources]
        training = Training(samples, labels, recipe.image, rough=self.rough)
        if self.store:
            self.store.restore(self, number, training)
        return steps, training

    def fit(self, candidate: Candidate) -> Fit:
        if self.store and (stored := self.store.recall(self, candidate)):
            return stored
        started = time.perf_counter()
        steps, training = self.seen_by(candidate).training(candidate.recipe)
        recogniser = learn(candidate.module, training, candidate.settings).after(*steps)
        return Fit(recogniser, time.perf_counter() - started, training.samples)


InnerFolds = Sequence[tuple[Fold, Ints]]


def folds_of(
    features: Features, split: Split, store: Store | None = None
) -> tuple[Fold, InnerFolds]:
    """A split's whole training side, and its inner folds with the samples that they hold out."""
    inner, rough = list[tuple[Fold, Ints]](), not split.thorough
    for number, (train, held) in enumerate(split.inner()):
        inner.append((Fold(features, train, store, split.unlabelled_in(number), rough), held))
        weights = balanced_weights(held_labels(inner))
        if rough and weights @ weights <= 1 / ENOUGH_HELD_OUT:
            break
    return Fold(features, split.train, store, split.unlabelled), inner


def held_labels(inner: InnerFolds) -> Ints:
    """Of all held-out samples, fold after fold. Without labels, all count as one class."""
    held, labels = np.concatenate([held for _, held in inner]), inner[0][0].features.labels
    return np.zeros_like(held) if labels is None else labels[held]
