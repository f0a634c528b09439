"""The classes that a kept model proposes for the unlabelled samples."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tangentlab.model.trained import Model
from tangentlab.numerics import Array, Ints

HEADER = ["sample", "predicted", "probability"]
SHOWN = 8


@dataclass(frozen=True)
class Proposals:
    """The least sure first. rows: the samples. held_out: how many calibrated the probabilities."""

    rows: Ints
    classes: list[str]
    probabilities: Array
    held_out: int

    @classmethod
    def of(cls, model: Model, rows: Ints, distances: Array) -> "Proposals":
        sureness = model.calibration.probabilities(distances).max(axis=1)
        order = np.argsort(sureness, kind="stable")
        classes = model.answer(distances)[order].tolist()
        return cls(rows[order], classes, sureness[order], model.calibration.held_out)

    def table(self, ids: Sequence[str], most: int | None = None) -> list[tuple[str, str, float]]:
        names = [ids[row] for row in self.rows[:most]]
        return list(zip(names, self.classes, self.probabilities.round(4).tolist(), strict=False))
