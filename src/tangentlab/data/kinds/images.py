"""Samples that are grey images."""

import math
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tangentlab.catalogue.values import Settings, Size
from tangentlab.data.dataset import Dataset, Index, Samples
from tangentlab.data.kinds import Kind
from tangentlab.errors import InputError

DEFAULT_PIXELS = 128 * 128


@dataclass(frozen=True)
class Images(Kind):
    """height, width: the most frequent size. from_rows: whether they came as rows of pixels.

    white: the value of white, where the samples' format or type tells it.
    """

    height: int
    width: int
    from_rows: bool = False
    white: int | None = field(default=None, compare=False)

    @property
    def shape(self) -> Size:
        return Size(self.height, self.width)

    @property
    def image(self) -> Size:
        return self.shape

    def describe(self, n_samples: int) -> str:
        return f"{n_samples} samples: images of {self.shape} (height x width)"

    def at_most(self, n_pixels: int) -> Size:
        factor = min(1.0, math.sqrt(n_pixels / self.n_values))
        return Size(max(1, round(self.height * factor)), max(1, round(self.width * factor)))

    def defaults(self) -> Settings:
        return {"size": self.at_most(DEFAULT_PIXELS), "normalize": "unit"}

    def conform(self, new: Dataset) -> Samples:
        images = new.kind if isinstance(new.kind, Images) else None
        if self.aligned and not new.kind.aligned:
            raise InputError(
                "the training faces were aligned by their eyes, and these are not. Give a table of "
                "their eye centres with `eyes`, or say with `aligned` that they are such crops "
                "already."
            )
        if images and not (self.columns and images.columns and self.columns != images.columns):
            return self._on_its_scale(new.samples, images.white)
        column_major = self.column_major or (new.kind.column_major and not self.from_rows)
        rows = self.matched_rows(new)
        white = white_of(rows, new.kind.column_major)
        return self._on_its_scale(as_images(rows, self.shape, column_major), white)

    def _on_its_scale(self, samples: Samples, white: int | None) -> Samples:
        if not (white and self.white) or white == self.white:
            return samples
        divisor = np.float32(white / self.white)
        return [s / divisor for s in samples] if isinstance(samples, list) else samples / divisor

    def rows_of(self, samples: Samples) -> Any:
        if isinstance(samples, list):
            raise InputError("these are images, and the training data is not. Give the same kind.")
        return (samples.mT if self.column_major else samples).reshape(len(samples), -1)


def white_of(values: NDArray[Any], matlab: bool) -> int | None:
    """MATLAB stores any small whole numbers as bytes, and two bytes often hold 8-bit values."""
    if values.dtype.kind in "iu" and values.dtype.itemsize == 2:
        return 65535 if values.max() > 255 else None
    return 255 if values.dtype == np.uint8 and not matlab else None


def as_images(rows: NDArray[Any], size: tuple[int, int], column_major: bool) -> NDArray[Any]:
    return rows.reshape(-1, *size[::-1]).mT if column_major else rows.reshape(-1, *size)


def image_set(images: list[NDArray[Any]], index: Index, **details: Any) -> Dataset:
    """One array where the images are of one size, and a list where they are not."""
    sizes = Counter(image.shape for image in images)
    kind = Images(*sizes.most_common(1)[0][0], **details)
    if len(sizes) == 1:
        return Dataset(np.stack(images), index, kind)
    note = f"The images have {len(sizes)} sizes. Preprocessing brings them to one."
    return Dataset(images, index.noting(note), kind)
