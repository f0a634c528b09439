"""Samples that are windows of a signal."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from tangentlab.catalogue.values import Settings
from tangentlab.data.dataset import Dataset, Samples
from tangentlab.data.kinds import Kind
from tangentlab.errors import InputError

# In `Index.extra`: what a window was cut from, and at which point.
RECORDING, START = "cut from", "cut at"
SAME_RATE = 0.01


@dataclass(frozen=True)
class Signals(Kind):
    """window: in points. rate: points a second, where it is known.

    variables: the names or globs by which the channels were picked from each recording.
    ready_cut: whether the windows came as such, so that they may be lined up with one another.
    """

    channels: int
    window: int
    rate: float | None = None
    variables: list[str] = field(default_factory=list)
    ready_cut: bool = False

    @property
    def shape(self) -> tuple[int, int]:
        return self.channels, self.window

    def describe(self, n_samples: int) -> str:
        channels = f" in {self.channels} channels" if self.channels > 1 else ""
        rate = f" at {self.rate:g} Hz" if self.rate else ""
        return f"{n_samples} samples: windows of {self.window} points{channels}{rate}"

    def defaults(self) -> Settings:
        return {"features": "log_spectrum"}

    def conform(self, new: Dataset) -> Samples:
        if not isinstance(new.kind, Signals):
            return np.reshape(self.matched_rows(new), (-1, *self.shape))
        self.check(new.kind.channels, new.kind.rate)
        if new.kind.window != self.window:
            raise InputError(
                f"these windows have {new.kind.window} points, and the training data's have "
                f"{self.window}. Give both the same `window`."
            )
        return new.samples

    def check(self, channels: int, rate: float | None) -> None:
        if channels != self.channels:
            raise InputError(
                f"this has {channels} channel(s), and the training data has {self.channels}. "
                "Give the same channels, or pick them with `variable`."
            )
        if not same_rate(rate, self.rate):
            raise InputError(
                f"this is sampled at {rate:g} Hz, and the training data at {self.rate:g} Hz. "
                "Resample it to that rate."
            )

    def rows_of(self, samples: Samples) -> Any:
        return np.reshape(samples, (len(samples), -1), order="F" if self.column_major else "C")


def same_rate(one: float | None, other: float | None) -> bool:
    return not (one and other) or math.isclose(one, other, rel_tol=SAME_RATE)
