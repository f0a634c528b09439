"""Samples that are images.

A grey one is (height, width). One in colour has four planes last: grey, red, green and blue. Its
grey was taken before it was reduced, so that a recipe in grey needs nothing else of a new image.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tangentlab.catalogue.values import Settings, Size
from tangentlab.data.dataset import Dataset, Index, Samples
from tangentlab.data.kinds import Kind
from tangentlab.errors import InputError

DEFAULT_PIXELS = 128 * 128
LUMA = np.array([0.299, 0.587, 0.114], dtype=np.float32)  # ITU-R BT.601, as Pillow uses


@dataclass(frozen=True)
class Images(Kind):
    """height, width: the most frequent size. from_rows: whether they came as rows of pixels.

    white: the value of white, where the samples' format or type tells it.
    face: whether each is the crop of a face found in a photograph, or black if it had none.
    saved: the most frequent size before any cropping or reducing.
    """

    height: int
    width: int
    from_rows: bool = False
    white: int | None = field(default=None, compare=False)
    colour: bool = field(default=False, compare=False)
    face: bool = False
    saved: Sequence[int] | None = field(default=None, compare=False)

    @property
    def shape(self) -> Size:
        return Size(self.height, self.width)

    @property
    def image(self) -> Size:
        return self.shape

    def describe(self, n_samples: int) -> str:
        what, size = "colour images" if self.colour else "images", Size(*self.saved or self.shape)
        cropped = (self.face or self.aligned) and size != self.shape
        crops = f", with the faces cropped to {self.shape}" if cropped else ""
        return f"{n_samples} samples: {what} of {size} (height x width){crops}"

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
        if self.face and not (images and images.face):
            raise InputError("the training faces were found in photographs. Give image files.")
        if images and not (self.columns and images.columns and self.columns != images.columns):
            samples = new.samples if self.colour else in_grey(new.samples)
            return self._on_its_scale(samples, images.white)
        column_major = self.column_major or (new.kind.column_major and not self.from_rows)
        rows = self.matched_rows(new)
        white = white_of(rows, new.kind.column_major)
        return self._on_its_scale(as_images(rows, self.shape, column_major), white)

    def _on_its_scale(self, samples: Samples, white: int | None) -> Samples:
        if not (white and self.white) or white == self.white:
            return samples
        divisor = np.float32(white / self.white)
        return [s / divisor for s in samples] if isinstance(samples, list) else samples / divisor

    def colour_planes(self, samples: Samples) -> list[NDArray[Any]]:
        """Red, green and blue of one image after another, from 0 to 255."""
        images = (_to_255(image, self.white) for image in samples)
        return [each if each.ndim == 2 else each[..., n] for each in images for n in (1, 2, 3)]

    def rows_of(self, samples: Samples) -> Any:
        if isinstance(samples, list):
            raise InputError("these are images, and the training data is not. Give the same kind.")
        grey = np.asarray(in_grey(samples))
        return (grey.mT if self.column_major else grey).reshape(len(grey), -1)


def in_grey(samples: Samples) -> Samples:
    if isinstance(samples, list):
        return [image[..., 0] if image.ndim == 3 else image for image in samples]
    return samples[..., 0] if samples.ndim == 4 else samples


def _to_255(image: NDArray[Any], white: int | None) -> NDArray[Any]:
    """Floats say nothing of their white. Those in neither usual range are stretched."""
    if image.dtype == np.uint8:
        return image
    values = image * np.float32(255 / (white or 255))
    low, high = values.min(), values.max()
    if low < 0 or high > 255.5:
        return (values - low) * (255 / (high - low or 1))
    return values * 255 if image.dtype.kind in "fb" and high <= 1 else values


def white_of(values: NDArray[Any], matlab: bool) -> int | None:
    """MATLAB stores any small whole numbers as bytes, and two bytes often hold 8-bit values."""
    if values.dtype.kind in "iu" and values.dtype.itemsize == 2:
        return 65535 if values.max() > 255 else None
    return 255 if values.dtype == np.uint8 and not matlab else None


def as_images(rows: NDArray[Any], size: tuple[int, int], column_major: bool) -> NDArray[Any]:
    return rows.reshape(-1, *size[::-1]).mT if column_major else rows.reshape(-1, *size)


def image_set(images: list[NDArray[Any]], index: Index, **details: Any) -> Dataset:
    """One array where the images are of one size, and a list where they are not."""
    sizes = Counter(image.shape[:2] for image in images)
    colour = any(image.ndim == 3 for image in images)
    if colour:
        images = [image if image.ndim == 3 else np.dstack([image] * 4) for image in images]
    height, width = sizes.most_common(1)[0][0]
    kind = Images(height, width, colour=colour, **details)
    return Dataset(np.stack(images) if len(sizes) == 1 else images, index, kind)
