"""Making a decoded image grey and small."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tangentlab.data.read.images.decoding import Decoded
from tangentlab.data.read.limits import KEPT_PIXELS
from tangentlab.errors import InputError

LUMA = np.array([0.299, 0.587, 0.114], dtype=np.float32)  # ITU-R BT.601, as Pillow uses


def has_white(image: Decoded) -> bool:
    """32-bit values have no fixed range, and are kept as they are."""
    return isinstance(image, np.ndarray) or image.mode not in ("I", "F")


def grey(image: Decoded) -> NDArray[Any]:
    """Values from 0 to 255: bytes, or floats where the image has more than 8 bits."""
    if isinstance(image, np.ndarray):
        values = image.astype(np.float32) / 257
        if values.ndim == 2:
            return values
        opacity = values[..., 3] / 255 if values.shape[2] == 4 else 1
        return values[..., :3] @ LUMA * opacity + 255 * (1 - opacity)
    if not has_white(image):
        return np.asarray(image, dtype=np.float32)
    if image.has_transparency_data:
        white = Image.new("RGBA", image.size, "white")
        image = Image.alpha_composite(white, image.convert("RGBA"))
    return np.asarray(image.getchannel("L") if image.mode == "LAB" else image.convert("L"))


def from_array(values: NDArray[Any]) -> NDArray[Any]:
    """(height, width), or that with 1, 3 or 4 channels last, read as a file of it would be."""
    if values.ndim == 3 and values.shape[2] == 1:
        values = values[..., 0]
    elif values.ndim == 3 and values.shape[2] in (3, 4):
        eight_bit = values.dtype == np.uint8
        values = grey(Image.fromarray(values)) if eight_bit else values[..., :3] @ LUMA
    if values.ndim != 2:
        raise InputError(f"an array of shape {values.shape} is not an image. Put channels last.")
    return reduced(values)


def as_pillow(values: NDArray[Any]) -> Image.Image:
    return Image.fromarray(values if values.dtype == np.uint8 else values.astype(np.float32))


def reduced(values: NDArray[Any]) -> NDArray[Any]:
    if values.size <= KEPT_PIXELS:
        return values
    factor = (KEPT_PIXELS / values.size) ** 0.5
    height, width = (max(1, int(side * factor)) for side in values.shape)
    return np.asarray(as_pillow(values).resize((width, height), Image.Resampling.BOX))
