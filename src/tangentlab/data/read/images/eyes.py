"""Rotating, scaling and cropping a face so that its eyes land on fixed points."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tangentlab.catalogue.values import Size
from tangentlab.data.read.images.pixels import as_pillow
from tangentlab.errors import InputError

CROP = Size(32, 32)
# In crop widths, as in the mean of Deng Cai's 32 x 32 ORL faces.
LEFT_EYE, BETWEEN_EYES = 0.25 + 0.26j, 0.5


def aligned(image: NDArray[Any], eyes: NDArray[Any], size: Size) -> NDArray[Any]:
    """eyes: x and y of one eye and then the other, from (0, 0) at the top left pixel."""
    points = eyes.reshape(2, 2)
    if (points < 0).any() or (points > image.shape[::-1]).any() or math.dist(*points) < 2:
        raise InputError(
            f"its eyes, {points.tolist()}, are not two points in an image {image.shape[1]} wide "
            f"and {image.shape[0]} high. Give x and y of each eye, in pixels."
        )
    # Pillow puts a pixel's centre at its number plus a half.
    left, right = (complex(x + 0.5, y + 0.5) for x, y in sorted(points.tolist()))
    across = (right - left) / BETWEEN_EYES
    corner = left - LEFT_EYE * across
    # Sampling as finely as the source, and then averaging, avoids aliasing.
    fine = math.ceil(abs(across) / size[1])
    height, width = size[0] * fine, size[1] * fine
    step = across / width
    matrix = (step.real, -step.imag, corner.real, step.imag, step.real, corner.imag)
    crop = as_pillow(image).transform(
        (width, height), Image.Transform.AFFINE, matrix, Image.Resampling.BILINEAR
    )
    return np.asarray(crop.reduce(fine))
