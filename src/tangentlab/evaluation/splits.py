"""Who trains and who is tested. Only labels, groups and identities are read here, not a sample."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tangentlab.config.split import SplitRule
from tangentlab.data.dataset import Index, encode
from tangentlab.errors import InputError, first_few
from tangentlab.evaluation.given_splits import Part, read_split, split_by_column
from tangentlab.evaluation.units import units_of
from tangentlab.numerics import Ints, members_of

DEFAULT_FOLDS = 5
ALWAYS_TRAINS = -1


@dataclass(frozen=True)
class Split:
    """fold: for each training sample, the inner fold that holds it out.

    unknown: in an open set, the test samples of the classes that were kept out of training.
    """

    train: Ints
    test: Ints
    fold: Ints
    unknown: Ints = field(default_factory=lambda: np.arange(0))

    def inner(self) -> list[Part]:
        """Training and held-out samples of each inner fold."""
        return [
            (self.train[self.fold != number], self.train[self.fold == number])
            for number in range(self.fold.max() + 1)
        ]


class Splitter:
    """Makes the splits of one data set. Without labels, all samples count as one class.

    It draws units: samples or, where some belong together, whole groups and sets of copies. A class
    with a single unit cannot be held out, so that one always trains.
    """

    def __init__(self, index: Index, rule: SplitRule, identities: Ints | None = None) -> None:
        self.index, self.rule, self._all = index, rule, np.arange(len(index))
        self.classes, self.labels = index.encoded_labels()
        self._units = encode(index.groups)[1] if index.groups else self._all
        self._unit, self._remedy = ("groups", "`group: none`") if index.groups else ("samples", "")
        if identities is not None and rule.copies == "together":
            units = units_of(self._units, identities)
            if units.max() < self._units.max():
                self._units, self._remedy = units, self._remedy or "split.copies: apart"
                self._unit += " that are not copies of one another"
        self._together = bool(self._remedy)

    def splits(
        self, n_own: int, files: Sequence[str] = (), unknown_classes: float | None = None
    ) -> list[Split]:
        """`n_own` samples belong to the data set itself; the rest are those of `test`.

        unknown_classes: in an open set, the share of the classes that is kept out of training.
        """
        rule = self.rule
        if files:
            parts = [read_split(Path(path), len(self.index)) for path in files]
        elif rule.test:
            parts = [(self._all[:n_own], self._all[n_own:])]
        elif rule.column:
            parts = [split_by_column(self.index, rule.column)]
        elif rule.folds:
            parts = list(self._by_folds(rule.folds))
        else:
            parts = [self._at_random(repeat) for repeat in range(rule.n_repeats)]
        parts = [self._checked(*part) for part in parts]
        if unknown_classes:
            return [self._open(*part, unknown_classes, n) for n, part in enumerate(parts)]
        return [self._with_inner_folds(*part) for part in parts]

    def final(self, n_own: int) -> Split:
        """For the model to keep: all samples, but for those that the data marks as tests."""
        column = self.rule.column
        train = split_by_column(self.index, column)[0] if column else self._all[:n_own]
        return self._with_inner_folds(train, self._all[:0])

    def units_per_class(self, rows: Ints | None = None) -> Ints:
        rows = self._all if rows is None else rows
        _, firsts = np.unique(self._units[rows] * len(self.classes) + self.labels[rows], True)
        return np.bincount(self.labels[rows[firsts]], minlength=len(self.classes))

    def usual_folds(self, rows: Ints | None = None) -> int:
        """As many as a typical class has units, up to five. Below two, nothing can be held out."""
        sizes = self.units_per_class(self._testable(self._all if rows is None else rows))
        sizes = np.sort(sizes[sizes > 1])
        return min(DEFAULT_FOLDS, int(sizes[(len(sizes) - 1) // 2])) if len(sizes) else 1

    def _testable(self, rows: Ints) -> Ints:
        lone = self.units_per_class(rows)[self.labels[rows]] == 1
        return rows[~np.isin(self._units[rows], self._units[rows[lone]])]

    def _open(self, train: Ints, test: Ints, share: float, number: int) -> Split:
        classes = self._random(2, number).permutation(np.unique(self.labels[train]))
        known = classes[max(1, round(share * len(classes))) :]
        tested = np.isin(self.labels[test], known)
        if len(known) < 3 or tested.all() or not tested.any():
            raise InputError(
                "open_set needs three classes in training, and test samples of known and of "
                "unknown classes. Add classes, or change unknown_classes."
            )
        split = self._with_inner_folds(train[np.isin(self.labels[train], known)], test[tested])
        return replace(split, unknown=test[~tested])

    def _with_inner_folds(self, train: Ints, test: Ints) -> Split:
        fold, free = np.full(len(train), ALWAYS_TRAINS), self._testable(train)
        if (usual := self.usual_folds(train)) > 1:
            count = min(self.rule.inner_folds or usual, self.units_per_class(free).max())
            fold[np.isin(train, free)] = self._folds(free, count, self._random(1))
        return Split(train, test, fold)

    def _random(self, *stream: int) -> np.random.Generator:
        return np.random.default_rng([self.rule.seed, *stream])

    def _too_few(self, setting: str, least: int, who: str) -> InputError:
        other = f", or give {self._remedy}" if self._remedy else ""
        return InputError(
            f"{setting} needs at least {least} {self._unit} {who}. "
            f"Use a smaller value, add samples{other}."
        )

    def _folds(self, rows: Ints, count: int, random: np.random.Generator) -> Ints:
        """The fold of each row: stratified, with each unit in one fold."""
        fold = np.empty(len(rows), dtype=np.intp)
        if not self._together:
            order = np.lexsort([random.random(len(rows)), self.labels[rows]])
            fold[order] = np.arange(len(rows)) % count
            return fold
        # Large units first, each to the fold that has least of its classes so far.
        units = members_of(np.unique(self._units[rows], return_inverse=True)[1])
        held, totals = np.zeros((count, len(self.classes))), np.zeros(count)
        for unit in sorted(random.permutation(len(units)), key=lambda unit: -len(units[unit])):
            labels = self.labels[rows[units[unit]]]
            emptiest = np.lexsort([totals, held[:, labels].sum(axis=1)])[0]
            fold[units[unit]] = emptiest
            np.add.at(held[emptiest], labels, 1)
            totals[emptiest] += len(labels)
        return np.unique(fold, return_inverse=True)[1]

    def _by_folds(self, count: int) -> Iterator[Part]:
        free = self._testable(self._all)
        if len(np.unique(self._units[free])) < count:
            raise self._too_few(f"folds={count}", count, "in classes that have two or more")
        for repeat in range(self.rule.n_repeats):
            fold = np.full(len(self._all), ALWAYS_TRAINS)
            fold[free] = self._folds(free, count, self._random(0, repeat))
            yield from ((self._all[fold != n], self._all[fold == n]) for n in range(count))

    def _at_random(self, repeat: int) -> Part:
        rule, sizes, random = self.rule, np.bincount(self.labels), self._random(0, repeat)
        lone = self.units_per_class() == 1
        if lone.all():
            raise self._too_few("a split", 2, "in some class")
        if rule.train_per_class:
            quotas = np.full(len(sizes), rule.train_per_class)
            self._require(sizes, rule.train_per_class + (rule.test_per_class or 1), lone)
        else:
            wanted = [math.ceil(round((rule.train_fraction or 0) * size, 9)) for size in sizes]
            quotas = np.clip(wanted, 1, np.maximum(sizes - 1, 1))

        shuffled = np.arange if rule.in_order else random.permutation
        order = shuffled(len(self.labels))
        if self._together:
            taken = self._units_filling(quotas, shuffled(self._units.max() + 1))[self._units[order]]
            train, test = order[taken], order[~taken]
            if rule.train_per_class:
                reached = np.bincount(self.labels[train], minlength=len(sizes))
                self._require(reached, rule.train_per_class, lone, " beside one to test")
                train = self._first_of_each_class(train, quotas)
        else:
            train = self._first_of_each_class(order, quotas)
            test = order[~np.isin(order, train)]
        if rule.test_per_class:
            test = self._first_of_each_class(test, np.full(len(sizes), rule.test_per_class))
        if rule.classes_per_split:
            subset = self._class_subset(rule.classes_per_split, repeat)
            train, test = (part[np.isin(self.labels[part], subset)] for part in (train, test))
        return np.sort(train), np.sort(test)

    def _require(self, sizes: Ints, least: int, exempt: NDArray[np.bool_], more: str = "") -> None:
        if small := [self.classes[label] for label in np.flatnonzero((sizes < least) & ~exempt)]:
            who = f"in each class{more}, and these have fewer: {first_few(small)}"
            raise InputError(
                f"train_per_class={self.rule.train_per_class} needs at least {least} samples "
                f"{who}. Use a smaller value, add samples, or leave those out with `classes`."
            )

    def _first_of_each_class(self, rows: Ints, quotas: Ints) -> Ints:
        classes = members_of(self.labels[rows])
        return rows[np.concatenate([found[: quotas[c]] for c, found in enumerate(classes)])]

    def _units_filling(self, quotas: Ints, order: Ints) -> NDArray[np.bool_]:
        """Units in this order until each class has its quota, but never the last of several."""
        units, left, missing = members_of(self._units), self.units_per_class(), quotas.copy()
        taken = np.ones(len(units), dtype=bool)
        taken[self._units[self._testable(self._all)]] = False
        for unit in sorted(order, key=lambda unit: not taken[unit]):
            labels = self.labels[units[unit]]
            if taken[unit] or ((missing[labels] > 0).any() and (left[labels] > 1).all()):
                taken[unit] = True
                np.subtract.at(missing, labels, 1)
                left[labels] -= 1
        return taken

    def _class_subset(self, size: int, repeat: int) -> Ints:
        """The first `size` classes, then the next, and round again when they run out."""
        if size > len(self.classes):
            raise InputError(
                f"classes_per_split={size} is more than the {len(self.classes)} classes. Use fewer."
            )
        return (repeat * size + np.arange(size)) % len(self.classes)

    def _checked(self, train: Ints, test: Ints) -> Part:
        if not (len(train) and len(test)):
            raise InputError("a split has no training or no test samples. Give it both.")
        if self.index.labels and not np.isin(self.labels[test], self.labels[train]).any():
            raise InputError(
                "no test sample has a class that occurs in training. Spell the labels alike."
            )
        return train, test
