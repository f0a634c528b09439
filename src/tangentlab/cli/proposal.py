"""The experiment that `init` proposes for a data set: its split and its methods."""

import math
from collections import Counter
from dataclasses import dataclass

import numpy as np

from tangentlab.catalogue.methods import SEMI
from tangentlab.config.split import SplitRule
from tangentlab.data.dataset import PARTS, Dataset
from tangentlab.errors import InputError, first_few
from tangentlab.evaluation.copies import identities
from tangentlab.evaluation.splits import DEFAULT_FOLDS, Splitter

PATCH = 4  # the fewest samples from which LLTSA can draw a tangent line
LARGE = 10_000  # beyond this many samples, one test part measures accuracy well enough


@dataclass(frozen=True)
class Proposal:
    """why: that split. remarks: what a user should know of the data and of the proposal."""

    split: SplitRule
    why: str
    methods: list[str]
    remarks: list[str]


def propose(dataset: Dataset) -> Proposal:
    index, remarks = dataset.index, []
    _check_labels(dataset)
    copies = identities([dataset.samples], dataset.kind, index.encoded_labels()[1])
    rule, why = _split(Splitter(index, SplitRule(), copies))
    splitter = Splitter(index, rule, copies)
    if repeats := len(index) - copies.max() - 1:
        kept = "" if rule.column else " Each stays on the same side of a split as its original."
        remarks.append(f"{repeats} sample(s) are copies of others.{kept}")
    if rule.none:
        remarks.append("With one label a class nothing can be tested: the accuracy stays unknown.")
        return Proposal(rule, why, ["auto"], remarks)
    if lone := [splitter.classes[n] for n in np.flatnonzero(splitter.units_per_class() == 1)]:
        remarks.append(f"Too small to test, so they only train: {first_few(lone)}.")

    methods = ["baseline", "pca", "lltsa", "ndane", "auto"] if index.labels else ["pca", "lltsa"]
    if "" in (index.labels or ()):
        methods.insert(-1, SEMI)
    splits = splitter.splits(len(index))
    if min(len(train) for s in splits for train, _ in [(s.train, s.test), *s.inner()]) < PATCH:
        methods.remove("lltsa")
        remarks.append(f"lltsa is left out, since it needs {PATCH} samples in every training part.")
    return Proposal(rule, why, methods, remarks)


def _check_labels(dataset: Dataset) -> None:
    index, sizes = dataset.index, Counter(dataset.index.labels)
    unlabelled = sizes.pop("", 0)
    lone = [name for name, size in sizes.items() if size == 1]
    if len(sizes) == 1:
        raise InputError(
            f"the only class is {first_few(list(sizes))}. Add another, or give `labels: none`."
        )
    if 2 * len(lone) > len(index) and 4 * unlabelled < len(lone):
        raise InputError(
            f"{len(sizes)} classes in {len(index)} samples: most have one sample, such as "
            f"{first_few(lone, 3)}, so these look like names or measurements. Give the column of "
            "classes with `label`, the part of a name that is the class with `label_pattern`, or "
            "`labels: none`."
        )


def _split(splitter: Splitter) -> tuple[SplitRule, str]:
    index = splitter.index
    for name, values in index.extra.items():
        sides = {str(side).strip().lower() for side in values}
        if sides & PARTS and len({side.startswith("train") for side in sides}) == 2:
            return SplitRule(column=name), "The data says which samples train and which are tested."
    if (folds := splitter.usual_folds()) < 2:
        if "" in (index.labels or ()):
            return SplitRule(none=True), "Testing takes two labels a class; then try {folds: 2}."
        unit, remedy = ("group", "`group: none`") if index.groups else ("sample", "`labels: none`")
        raise InputError(
            f"each class has one {unit}, copies aside, and testing takes two. "
            f"Add {unit}s, check the labels, or give {remedy}."
        )
    if np.sum(splitter.labels >= 0) > LARGE and not index.groups:
        return SplitRule(train_fraction=0.8, repeats=1), "With this many, one split is enough."
    repeats = math.ceil(DEFAULT_FOLDS / folds) if folds < DEFAULT_FOLDS else None
    whole = ", together with the rest of its group" if index.groups else ""
    which = "labelled sample" if splitter.labels.min() < 0 else "sample"
    why = f"Cross-validation: every {which} is tested{whole}."
    return SplitRule(folds=folds, repeats=repeats), why
