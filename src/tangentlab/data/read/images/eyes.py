"""Rotating, scaling and cropping a face so that its eyes land on fixed points."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tangentlab.catalogue.values import Size
from tangentlab.data.read.images.pixels import as_pillow
from tangentlab.errors import InputError


@dataclass(frozen=True)
class Frame:
    """Where the eyes land in a crop, in crop widths, with x + yj for a point."""

    size: Size
    left_eye: complex
    between_eyes: float


TIGHT = Frame(Size(32, 32), 0.25 + 0.26j, 0.5)  # the mean of Deng Cai's ORL faces
FACE = Frame(Size(150, 150), 0.3182 + 0.3142j, 0.3503)  # the whole head, as dlib's network takes it


def check_eyes(eyes: NDArray[Any], height: int, width: int) -> None:
    points = eyes.reshape(2, 2)
    if (points < 0).any() or (points > (width, height)).any() or math.dist(*points) < 2:
        raise InputError(
            f"its eyes, {points.tolist()}, are not two points in an image {width} wide "
            f"and {height} high. Give x and y of each eye, in pixels."
        )


def aligned(image: NDArray[Any], eyes: NDArray[Any], frame: Frame) -> NDArray[Any]:
    """eyes: x and y of one eye and then the other, from (0, 0) at the top left pixel."""
    points, size = eyes.reshape(2, 2), frame.size
    # Pillow puts a pixel's centre at its number plus a half.
    left, right = (complex(x + 0.5, y + 0.5) for x, y in sorted(points.tolist()))
    across = (right - left) / frame.between_eyes
    corner = left - frame.left_eye * across
    # Sampling as finely as the source, and then averaging, avoids aliasing.
    fine = math.ceil(abs(across) / size[1])
    height, width = size[0] * fine, size[1] * fine
    step = across / width
    matrix = (step.real, -step.imag, corner.real, step.imag, step.real, corner.imag)
    crop = as_pillow(image).transform(
        (width, height), Image.Transform.AFFINE, matrix, Image.Resampling.BILINEAR
    )
    return np.asarray(crop.reduce(fine))
