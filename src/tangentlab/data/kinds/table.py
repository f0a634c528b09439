"""Samples that are rows of features."""

from dataclasses import dataclass
from typing import Any

from tangentlab.catalogue.values import Settings
from tangentlab.data.dataset import Dataset, Samples
from tangentlab.data.kinds import Kind
from tangentlab.errors import InputError, first_few


@dataclass(frozen=True)
class Table(Kind):
    n_features: int

    @property
    def shape(self) -> tuple[int]:
        return (self.n_features,)

    def describe(self, n_samples: int) -> str:
        named = f": {first_few(self.columns)}" if self.columns else ""
        return f"{n_samples} samples of {self.n_features} features{named}"

    def defaults(self) -> Settings:
        return {"normalize": "standard"}

    def conform(self, new: Dataset) -> Samples:
        if self.columns and new.kind.image and not new.kind.columns:
            raise InputError("these are images, and the training data is not. Give the same kind.")
        return self.matched_rows(new)

    def rows_of(self, samples: Samples) -> Any:
        return samples
