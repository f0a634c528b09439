"""Images one after another: each is cropped or reduced as it comes, and little of it is kept."""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tangentlab.catalogue.values import Size
from tangentlab.data.dataset import Dataset, Index, require_distinct
from tangentlab.data.kinds import Kind
from tangentlab.data.kinds.images import Images, image_set, white_of
from tangentlab.data.read.images.eyes import FACE, TIGHT, aligned, check_eyes
from tangentlab.data.read.images.pixels import Planes, from_array, reduced
from tangentlab.data.read.limits import KEPT_PIXELS
from tangentlab.errors import InputError, first_few
from tangentlab.numerics import Array

NAMED = 50


@dataclass
class Gathering:
    """like: what a trained model takes, if they are for one. crop: the size around given eyes."""

    like: Kind | None
    faces: bool = False
    crop: Size | None = None
    images: dict[str, NDArray[Any]] = field(default_factory=dict)
    sizes: Counter[Size] = field(default_factory=Counter)
    n_faces: dict[str, int] = field(default_factory=dict)
    n_reduced: int = 0

    def __post_init__(self) -> None:
        self.faces |= isinstance(self.like, Images) and self.like.face
        self.in_colour = self.like is None or (isinstance(self.like, Images) and self.like.colour)
        size = self.crop or (self.like and self.like.image) or TIGHT.size
        self._frame = FACE if self.faces else replace(TIGHT, size=size)

    def add(self, name: str, planes: Planes, eyes: Array | None = None) -> None:
        self.sizes[Size(*planes[0].shape)] += 1
        if eyes is not None:
            check_eyes(eyes, *planes[0].shape)
        elif self.faces:
            from tangentlab.data.read.images.faces import find_eyes

            eyes, self.n_faces[name] = find_eyes(planes[0])
        if eyes is not None:
            planes = [aligned(plane, eyes, self._frame) for plane in planes]
        elif self.faces:
            planes = [np.zeros(FACE.size, np.uint8)]
        self.n_reduced += planes[0].size > KEPT_PIXELS
        grey, *colours = map(reduced, planes)
        self.images[name] = np.dstack([grey, *colours]) if colours else grey

    def dataset(self, index: Index, **details: Any) -> Dataset:
        index = self._noting_faces(index).noting(*self._sizes())
        images, saved = [self.images[name] for name in index.ids], self.sizes.most_common(1)[0][0]
        return image_set(images, index, face=self.faces, saved=saved, **details)

    def _sizes(self) -> list[str]:
        notes, ends = [], sorted(self.sizes, key=lambda size: size.height * size.width)
        if ends[1:]:
            notes.append(f"The images have {len(ends)} sizes, from {ends[0]} to {ends[-1]}.")
        if self.n_reduced:
            notes.append(
                f"Large images, reduced on reading to {KEPT_PIXELS:,} pixels: {self.n_reduced}."
            )
        return notes

    def _noting_faces(self, index: Index) -> Index:
        """A model answers for every sample that it is given, so only training leaves some out."""
        none = [name for name in index.ids if self.n_faces.get(name) == 0]
        several = [name for name in index.ids if self.n_faces.get(name, 0) > 1]
        fate = "which get no answer" if self.like else "left out"
        notes = [
            f"{len(names)} photo(s) {what}: {first_few(names, NAMED)}."
            for names, what in [
                (none, f"with no face found, {fate}"),
                (several, "with several faces, of which the largest near the middle is taken"),
            ]
            if names
        ]
        if self.like:
            for note in notes:
                from logging import getLogger

                getLogger(__name__).warning(note)
            return index
        if len(none) == len(index):
            raise InputError(
                "found no face in any image. If they are cropped tightly already, give "
                "`crop: none` under preprocess, and leave out --faces."
            )
        kept = [row for row, name in enumerate(index.ids) if self.n_faces.get(name) != 0]
        return replace(index.take(kept), faceless=none).noting(*notes) if notes else index


def from_arrays(values: Any, index: Index, like: Kind | None, column_major: bool) -> Dataset:
    gathering, images = Gathering(like), [np.asarray(image) for image in values]
    require_distinct(index.ids)
    for name, image in zip(index.ids, images, strict=True):
        gathering.add(name, from_array(image, gathering.in_colour))
    white = white_of(max(images, key=np.max), column_major)
    return gathering.dataset(index, column_major=column_major, white=white)
