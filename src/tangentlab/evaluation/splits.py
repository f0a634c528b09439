"""Who trains and who is tested. Only labels and groups are read here, never a sample."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from tangentlab.config.split import SplitRule
from tangentlab.data.dataset import Index, encode
from tangentlab.errors import InputError, first_few
from tangentlab.numerics import Ints, members_of

DEFAULT_INNER_FOLDS = 5
ALWAYS_TRAINS = -1

Part = tuple[Ints, Ints]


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
    """Makes the splits of one data set. Without labels, all samples count as one class."""

    def __init__(self, index: Index, seed: int, inner_folds: int | None = None) -> None:
        self.index, self.seed, self.inner_folds = index, seed, inner_folds
        self.classes, self.labels = encode(index.labels or [""] * len(index))
        self.groups: Ints | None
        self.group_names, self.groups = encode(index.groups) if index.groups else ([], None)

    def splits(
        self,
        rule: SplitRule,
        n_own: int,
        files: Sequence[str] = (),
        unknown_classes: float | None = None,
    ) -> list[Split]:
        """`n_own` samples belong to the data set itself; the rest are those of `test`.

        unknown_classes: in an open set, the share of the classes that is kept out of training.
        """
        if files:
            parts = [read_split(Path(path), len(self.index)) for path in files]
        elif rule.test:
            parts = [(np.arange(n_own), np.arange(n_own, len(self.index)))]
        elif rule.column:
            parts = [self._by_column(rule.column)]
        elif rule.folds:
            parts = list(self._by_folds(rule.folds, rule.n_repeats))
        else:
            parts = [self._at_random(rule, repeat) for repeat in range(rule.n_repeats)]
        parts = [self._checked(*part) for part in parts]
        if unknown_classes:
            return [self._open(*part, unknown_classes, n) for n, part in enumerate(parts)]
        return [self.with_inner_folds(*part) for part in parts]

    def _open(self, train: Ints, test: Ints, share: float, number: int) -> Split:
        classes = self._random(2, number).permutation(np.unique(self.labels[train]))
        known = classes[max(1, round(share * len(classes))) :]
        tested = np.isin(self.labels[test], known)
        if len(known) < 3 or tested.all() or not tested.any():
            raise InputError(
                "open_set needs three classes in training, and test samples of known and of "
                "unknown classes. Add classes, or change unknown_classes."
            )
        split = self.with_inner_folds(train[np.isin(self.labels[train], known)], test[tested])
        return replace(split, unknown=test[~tested])

    def with_inner_folds(self, train: Ints, test: Ints) -> Split:
        """A class with a single sample or group cannot be held out, so that one always trains."""
        sizes = self._units_per_class(train)
        lone = sizes[self.labels[train]] == 1
        if self.groups is not None:
            lone = np.isin(self.groups[train], self.groups[train[lone]])
        fold = np.full(len(train), ALWAYS_TRAINS)
        free = self._units_per_class(train[~lone])
        if free.max() > 1:
            count = self.inner_folds or min(DEFAULT_INNER_FOLDS, free[free > 1].min())
            fold[~lone] = self._folds(train[~lone], min(count, free.max()), self._random(1))
        return Split(train, test, fold)

    def _random(self, *stream: int) -> np.random.Generator:
        return np.random.default_rng([self.seed, *stream])

    def _units_per_class(self, rows: Ints) -> Ints:
        """How many samples each class has among `rows`, or groups where there are any."""
        labels = self.labels[rows]
        if self.groups is not None:
            labels = np.unique([labels, self.groups[rows]], axis=1)[0]
        return np.bincount(labels, minlength=len(self.classes))

    def _require(self, sizes: Ints, least: int, setting: str, unit: str = "samples") -> None:
        small = [self.classes[label] for label in np.flatnonzero(sizes < least)]
        if small:
            who = (
                f"these classes have fewer: {first_few(small)}"
                if self.index.labels
                else "has fewer"
            )
            raise InputError(
                f"{setting} needs at least {least} {unit} in each class, and {who}. "
                "Use a smaller value, add samples, or leave those classes out with `classes`."
            )

    def _folds(self, rows: Ints, count: int, random: np.random.Generator) -> Ints:
        """The fold of each row: stratified, with each group in one fold."""
        fold = np.empty(len(rows), dtype=np.intp)
        if self.groups is None:
            order = np.lexsort([random.random(len(rows)), self.labels[rows]])
            fold[order] = np.arange(len(rows)) % count
            return fold
        # Large groups first, each to the fold that has least of its classes so far.
        groups = members_of(np.unique(self.groups[rows], return_inverse=True)[1])
        held = np.zeros((count, len(self.classes)))
        for group in sorted(random.permutation(len(groups)), key=lambda g: -len(groups[g])):
            sizes = np.bincount(self.labels[rows[groups[group]]], minlength=len(self.classes))
            emptiest = np.lexsort([held.sum(axis=1), held @ sizes])[0]
            fold[groups[group]] = emptiest
            held[emptiest] += sizes
        return np.unique(fold, return_inverse=True)[1]

    def _by_folds(self, count: int, repeats: int) -> Iterator[Part]:
        rows = np.arange(len(self.index))
        if self.groups is None:
            self._require(self._units_per_class(rows), count, f"folds={count}")
        else:
            self._require(self._units_per_class(rows), 2, "a split by group", "groups")
            if len(self.group_names) < count:
                raise InputError(
                    f"folds={count} is more than the {len(self.group_names)} groups. Use fewer."
                )
        for repeat in range(repeats):
            fold = self._folds(rows, count, self._random(0, repeat))
            for number in range(count):
                yield rows[fold != number], rows[fold == number]

    def _at_random(self, rule: SplitRule, repeat: int) -> Part:
        random, sizes = self._random(0, repeat), np.bincount(self.labels)
        if rule.train_fraction:
            self._require(sizes, 2, "train_fraction")
            wanted = [math.ceil(round(rule.train_fraction * size, 9)) for size in sizes]
            quotas = np.clip(wanted, 1, sizes - 1)
        else:
            count = rule.train_per_class or 1
            self._require(sizes, count + (rule.test_per_class or 1), f"train_per_class={count}")
            quotas = np.full(len(sizes), count)

        shuffled = np.arange if rule.in_order else random.permutation
        order = shuffled(len(self.labels))
        if self.groups is None:
            train = self._first_of_each_class(order, quotas)
            test = order[~np.isin(order, train)]
        else:
            taken = np.isin(
                self.groups[order], self._groups_filling(quotas, shuffled(len(self.group_names)))
            )
            train, test = order[taken], order[~taken]
            if rule.train_per_class:
                reached = np.bincount(self.labels[train], minlength=len(sizes))
                self._require(
                    reached, count, f"train_per_class={count}", "samples and a spare group"
                )
                train = self._first_of_each_class(train, quotas)
        if rule.test_per_class:
            test = self._first_of_each_class(test, np.full(len(sizes), rule.test_per_class))
        if rule.classes_per_split:
            subset = self._class_subset(rule.classes_per_split, repeat)
            train, test = (part[np.isin(self.labels[part], subset)] for part in (train, test))
        return np.sort(train), np.sort(test)

    def _first_of_each_class(self, rows: Ints, quotas: Ints) -> Ints:
        classes = members_of(self.labels[rows])
        return rows[np.concatenate([found[: quotas[c]] for c, found in enumerate(classes)])]

    def _groups_filling(self, quotas: Ints, order: Ints) -> list[int]:
        """Groups in this order until each class has its quota, but never a class's last group."""
        assert self.groups is not None
        left = self._units_per_class(np.arange(len(self.labels)))
        self._require(left, 2, "a split by group", "groups")
        groups, missing, taken = members_of(self.groups), quotas.copy(), []
        for group in order:
            present, sizes = np.unique(self.labels[groups[group]], return_counts=True)
            if (missing[present] > 0).any() and (left[present] > 1).all():
                taken.append(group)
                missing[present] -= sizes
                left[present] -= 1
        return taken

    def _class_subset(self, size: int, repeat: int) -> Ints:
        """The first `size` classes, then the next, and round again when they run out."""
        if size > len(self.classes):
            raise InputError(
                f"classes_per_split={size} is more than the {len(self.classes)} classes. Use fewer."
            )
        return (repeat * size + np.arange(size)) % len(self.classes)

    def _by_column(self, column: str) -> Part:
        if column not in self.index.extra:
            raise InputError(
                f"the data set has no column {column!r} that holds train and test. "
                "Name one that does, and write either word in every row."
            )
        sides = np.array([str(side).strip().lower() for side in self.index.extra[column]])
        others = sorted(set(sides.tolist()) - {"train", "test"})
        if others:
            raise InputError(
                f"column {column!r} holds {first_few(others)}. Write train or test in every row."
            )
        return np.flatnonzero(sides == "train"), np.flatnonzero(sides == "test")

    def _checked(self, train: Ints, test: Ints) -> Part:
        if not (len(train) and len(test)):
            raise InputError("a split has no training or no test samples. Give it both.")
        if self.groups is not None:
            both = np.intersect1d(self.groups[train], self.groups[test])
            if len(both):
                raise InputError(
                    f"these groups are in both training and test: "
                    f"{first_few([self.group_names[group] for group in both])}. "
                    "Keep each group on one side, or rename groups that only share a name."
                )
        if self.index.labels and not np.isin(self.labels[test], self.labels[train]).any():
            raise InputError(
                "no test sample has a class that occurs in training. Spell the labels alike."
            )
        return train, test


def read_split(path: Path, n_samples: int) -> Part:
    """A MATLAB file with `trainIdx` and `testIdx`, which count from 1."""
    from pymatreader import read_mat

    try:
        variables = read_mat(path, variable_names=["trainIdx", "testIdx"])
        train, test = (np.ravel(variables[name]).astype(float) for name in ("trainIdx", "testIdx"))
    except Exception as error:
        raise InputError(
            f"{path} is not a MATLAB file with trainIdx and testIdx ({error}). Replace it."
        ) from None
    both = np.concatenate([train, test])
    if not np.isin(both, np.arange(1, n_samples + 1)).all():
        raise InputError(
            f"{path} has indices outside 1 to {n_samples}. "
            "Use the split files of this data set, counting from 1."
        )
    if len(np.unique(both)) < len(both):
        raise InputError(f"{path} lists a sample twice. Keep each in trainIdx or in testIdx alone.")
    return train.astype(np.intp) - 1, test.astype(np.intp) - 1
