"""Who trains and who is tested. Only labels, groups and identities are read here, not a sample."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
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
    unlabelled: the samples that train besides, with no label or a hidden one.
    barred: (inner fold, sample) for each of those that belongs with a sample held out there.
    thorough: whether every candidate is fitted in full, in every inner fold.
    """

    train: Ints
    test: Ints
    fold: Ints
    unknown: Ints = field(default_factory=lambda: np.arange(0))
    unlabelled: Ints = field(default_factory=lambda: np.arange(0))
    barred: Ints = field(default_factory=lambda: np.zeros((0, 2), np.intp))
    thorough: bool = False

    def inner(self) -> list[Part]:
        """Labelled training samples and held-out samples of each inner fold."""
        return [
            (self.train[self.fold != number], self.train[self.fold == number])
            for number in range(self.fold.max() + 1)
        ]

    def unlabelled_in(self, number: int) -> Ints:
        """The unlabelled samples that train in this inner fold."""
        return np.setdiff1d(self.unlabelled, self.barred[self.barred[:, 0] == number, 1])


class Splitter:
    """Makes the splits of one data set. Without labels, all samples count as one class.

    It draws units: samples or, where some belong together, whole groups and sets of copies. A class
    with a single unit cannot be held out, so that one always trains. Only labelled samples are
    drawn. The others train wherever no sample that they belong with is held out.
    """

    def __init__(self, index: Index, rule: SplitRule, identities: Ints | None = None) -> None:
        self.index, self.rule = index, rule
        self.classes, self.labels = index.encoded_labels()
        if rule.labelled_per_class and not index.labels:
            raise InputError("labelled_per_class hides labels, and there are none. Remove it.")
        self._all, self._blank = np.flatnonzero(self.labels >= 0), np.flatnonzero(self.labels < 0)
        self._units = encode(index.groups)[1] if index.groups else np.arange(len(index))
        self._kin = self._units if identities is None else units_of(self._units, identities)
        self._unit, self._remedy = ("groups", "`group: none`") if index.groups else ("samples", "")
        if rule.copies == "together" and self._kin.max() < self._units.max():
            self._units, self._remedy = self._kin, self._remedy or "split.copies: apart"
            self._unit += " that are not copies of one another"
        self._together = bool(self._remedy)

    def splits(
        self, n_own: int, files: Sequence[str] = (), unknown_classes: float | None = None
    ) -> list[Split]:
        """`n_own` samples belong to the data set itself; the rest are those of `test`.

        unknown_classes: in an open set, the share of the classes that is kept out of training.
        """
        rule = self.rule
        if rule.none:
            return []
        if files:
            parts = [read_split(Path(path), len(self.index)) for path in files]
        elif rule.test:
            parts = [(np.arange(n_own), np.arange(n_own, len(self.index)))]
        elif rule.column:
            parts = [split_by_column(self.index, rule.column)]
        elif rule.folds:
            parts = list(self._by_folds(rule.folds))
        else:
            parts = [self._at_random(repeat) for repeat in range(rule.n_repeats)]
        splits = []
        for number, (train, held) in enumerate(parts):
            train, test = self._checked(self._labelled(train), self._labelled(held))
            unknown = test[:0]
            if unknown_classes:
                train, test, unknown = self._open(train, test, unknown_classes, number)
            split = self._training(train, held, self._random(3, number), self._turns(parts, number))
            splits.append(replace(split, test=test, unknown=unknown))
        return splits

    def final(self, n_own: int) -> Split:
        """For the model to keep: all samples, but for those that the data marks as tests."""
        column = self.rule.column
        own = np.arange(n_own), np.arange(n_own, len(self.index))
        train, held = split_by_column(self.index, column) if column else own
        folds = list(islice(self._by_folds(count), count)) if (count := self.rule.folds) else []
        return self._training(self._labelled(train), held, self._random(4), self._turns(folds, 0))

    def _turns(self, parts: Sequence[Part], number: int) -> Ints:
        """In cross-validation, the test parts as inner folds for the split of this number.

        Splits i and j then share the fit that leaves out both their test parts. As in a round-robin
        tournament, both come to it in turn i + j.
        """
        turns, count = np.full(len(self.index), ALWAYS_TRAINS), self.rule.folds or 0
        for other, (_, test) in enumerate(parts[number - number % (count or 1) :][:count]):
            turns[test] = (number + other) % count
        return turns

    def units_per_class(self, rows: Ints | None = None) -> Ints:
        rows = self._all if rows is None else rows
        _, firsts = np.unique(self._units[rows] * len(self.classes) + self.labels[rows], True)
        return np.bincount(self.labels[rows[firsts]], minlength=len(self.classes))

    def usual_folds(self, rows: Ints | None = None) -> int:
        """As many as a typical class has units, up to five. Below two, nothing can be held out."""
        sizes = self.units_per_class(self._testable(self._all if rows is None else rows))
        sizes = np.sort(sizes[sizes > 1])
        return min(DEFAULT_FOLDS, int(sizes[(len(sizes) - 1) // 2])) if len(sizes) else 1

    def _labelled(self, rows: Ints) -> Ints:
        return rows[self.labels[rows] >= 0]

    def _training(self, train: Ints, held: Ints, random: np.random.Generator, turns: Ints) -> Split:
        """The training side of a split that keeps the samples `held` out."""
        unlabelled = self._blank
        if count := self.rule.labelled_per_class:
            order = train if self.rule.in_order else random.permutation(train)
            shown = self._first_of_each_class(order, np.full(len(self.classes), count))
            train, unlabelled = np.sort(shown), np.union1d(unlabelled, np.setdiff1d(train, shown))
        unlabelled = np.setdiff1d(unlabelled, self._kin_of(held))
        fold = self._inner_folds(train, turns)
        barred = [
            (number, row)
            for number in range(fold.max() + 1 if len(unlabelled) else 0)
            for row in np.intersect1d(unlabelled, self._kin_of(train[fold == number]))
        ]
        pairs = np.array(barred, dtype=np.intp).reshape(-1, 2)
        thorough = self.rule.inner_folds is not None
        return Split(train, train[:0], fold, unlabelled=unlabelled, barred=pairs, thorough=thorough)

    def _kin_of(self, rows: Ints) -> Ints:
        """These samples, the rest of their groups, and their copies."""
        return np.flatnonzero(np.isin(self._kin, self._kin[rows]))

    def _testable(self, rows: Ints) -> Ints:
        lone = self.units_per_class(rows)[self.labels[rows]] == 1
        return rows[~np.isin(self._units[rows], self._units[rows[lone]])]

    def _open(self, train: Ints, test: Ints, share: float, number: int) -> tuple[Ints, ...]:
        """The training and test samples of the known classes, and the others' test samples."""
        classes = self._random(2, number).permutation(np.unique(self.labels[train]))
        known = classes[max(1, round(share * len(classes))) :]
        tested = np.isin(self.labels[test], known)
        if len(known) < 3 or tested.all() or not tested.any():
            raise InputError(
                "open_set needs three classes in training, and test samples of known and of "
                "unknown classes. Add classes, or change unknown_classes."
            )
        return train[np.isin(self.labels[train], known)], test[tested], test[~tested]

    def _inner_folds(self, train: Ints, turns: Ints) -> Ints:
        fold, free = np.full(len(train), ALWAYS_TRAINS), self._testable(train)
        if (usual := self.usual_folds(train)) > 1:
            count = min(self.rule.inner_folds or usual, self.units_per_class(free).max())
            taken, drawn = np.unique(turns[free], return_inverse=True)
            # Hidden labels are drawn for each split, and would fill the test parts unevenly.
            is_own = self.rule.inner_folds or self.rule.labelled_per_class
            if is_own or taken[0] == ALWAYS_TRAINS or not max(2, count - 1) <= len(taken) <= count:
                drawn = self._folds(free, count, self._random(1))
            fold[np.isin(train, free)] = drawn
        return fold

    def _random(self, *stream: int) -> np.random.Generator:
        return np.random.default_rng([self.rule.seed, *stream])

    def _too_few(self, setting: str, least: int, who: str) -> InputError:
        other = f", or give {self._remedy}" if self._remedy else ""
        return InputError(
            f"{setting} needs at least {least} {self._unit} {who}. "
            f"Use a smaller value, add samples{other}. `split: none` trains without a test."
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
            fold[np.isin(self._all, free)] = self._folds(free, count, self._random(0, repeat))
            yield from ((self._all[fold != n], self._all[fold == n]) for n in range(count))

    def _at_random(self, repeat: int) -> Part:
        rule, sizes, random = (
            self.rule,
            np.bincount(self.labels[self._all]),
            self._random(0, repeat),
        )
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
        order = self._all[shuffled(len(self._all))]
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
            labels = self.labels[self._labelled(units[unit])]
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
