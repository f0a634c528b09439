"""An experiment's `split`."""

from collections.abc import Mapping
from typing import Any, Literal, Self

from tangentlab.config.section import Count, Section, Seed, Several, Share
from tangentlab.errors import InputError

DEFAULT_REPEATS = 10
MAX_SPLITS = 10_000
MOST = 0.8
FINAL = "final"  # the split that trains the model to keep
GOES_WITH = {
    "files": {"repeats", "fallback_per_class"},
    "train_per_class": {"repeats", "test_per_class", "classes_per_split", "in_order"},
    "train_fraction": {"repeats", "classes_per_split", "in_order"},
    "folds": {"repeats"},
    "test": set(),
    "column": set(),
    "none": set(),
}


class SplitRule(Section):
    files: str | None = None
    train_per_class: Count | None = None
    train_fraction: Share | None = None
    folds: Several | None = None
    test: str | None = None
    column: str | None = None
    none: bool = False
    labelled_per_class: Count | None = None
    test_per_class: Count | None = None
    classes_per_split: Several | None = None
    in_order: bool = False
    fallback_per_class: Count | None = None
    repeats: Count | None = None
    seed: Seed = 0
    inner_folds: Several | None = None
    copies: Literal["together", "apart"] = "together"

    @property
    def n_repeats(self) -> int:
        drawn = (self.train_per_class or self.train_fraction) and not self.in_order
        return self.repeats or (DEFAULT_REPEATS if drawn else 1)

    @property
    def n_splits(self) -> int:
        return 0 if self.none else self.n_repeats * (self.folds or 1)

    @property
    def trains_on_most(self) -> bool:
        """Whether each split trains on so many of the samples that its choice suits all of them."""
        if self.test or self.column:
            return True
        share = self.train_fraction or 1 - 1 / (self.folds or 1)
        return share >= MOST and not (self.inner_folds or self.classes_per_split)

    @classmethod
    def gather(cls, values: Any) -> Mapping[str, Any]:
        return super().gather({"none": True} if values == "none" else values)

    def keys_written(self) -> Any:
        return "none" if self.changed() == {"none": True} else self.changed()

    def checked(self) -> Self:
        keys = self.changed().keys() - {"seed", "inner_folds", "copies", "labelled_per_class"}
        kinds = keys & GOES_WITH.keys()
        if len(kinds) != 1:
            raise InputError(f"give exactly one of {', '.join(GOES_WITH)}.")
        (kind,) = kinds
        for key in keys - GOES_WITH[kind] - kinds:
            raise InputError(f"{key} does not go with {kind}. Remove it.")
        if self.in_order and self.repeats and not self.classes_per_split:
            raise InputError("in_order gives one split. Remove repeats.")
        if self.n_splits > MAX_SPLITS:
            raise InputError(f"that is more than {MAX_SPLITS:,} splits. Use fewer repeats.")
        return self
