"""From a decoded image to planes of numbers, and making those small."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tangentlab.data.kinds.images import LUMA
from tangentlab.data.read.images.decoding import Decoded
from tangentlab.data.read.limits import KEPT_PIXELS
from tangentlab.errors import InputError

Planes = list[NDArray[Any]]  # grey, and then red, green and blue if they differ


def has_white(image: Decoded) -> bool:
    """32-bit values have no fixed range, and are kept as they are."""
    return isinstance(image, np.ndarray) or image.mode not in ("I", "F")


def planes(image: Decoded, in_colour: bool) -> Planes:
    """Values from 0 to 255: bytes, or floats where the image has more than 8 bits."""
    if isinstance(image, np.ndarray):
        values = image.astype(np.float32) / 257
        if values.ndim == 2:
            return [values]
        opacity = values[..., 3] / 255 if values.shape[2] == 4 else 1
        return [plane * opacity + 255 * (1 - opacity) for plane in _of_values(values, in_colour)]
    if not has_white(image):
        return [np.asarray(image, dtype=np.float32)]
    if image.has_transparency_data:
        white = Image.new("RGBA", image.size, "white")
        image = Image.alpha_composite(white, image.convert("RGBA"))
    grey = np.asarray(image.getchannel("L") if image.mode == "LAB" else image.convert("L"))
    if not in_colour or image.mode in ("1", "L", "LAB"):
        return [grey]
    image = image if image.mode == "RGB" else image.convert("RGB")
    few: Any = image.getcolors(256)
    if few and all(red == green == blue for _, (red, green, blue) in few):
        return [grey]
    return [grey, *map(np.asarray, image.split())]


def _of_values(values: NDArray[Any], in_colour: bool) -> Planes:
    grey, colours = values[..., :3] @ LUMA, np.moveaxis(values[..., :3], 2, 0)
    return [grey, *colours] if in_colour and (colours[1:] != colours[0]).any() else [grey]


def from_array(values: NDArray[Any], in_colour: bool) -> Planes:
    """(height, width), or that with 1, 3 or 4 channels last, read as a file of it would be."""
    if values.ndim == 3 and values.shape[2] == 1:
        values = values[..., 0]
    if values.ndim == 2:
        return [values]
    if values.ndim != 3 or values.shape[2] not in (3, 4):
        raise InputError(f"an array of shape {values.shape} is not an image. Put channels last.")
    if values.dtype == np.uint8:
        return planes(Image.fromarray(values), in_colour)
    return _of_values(values, in_colour)


def as_pillow(values: NDArray[Any]) -> Image.Image:
    return Image.fromarray(values if values.dtype == np.uint8 else values.astype(np.float32))


def reduced(values: NDArray[Any]) -> NDArray[Any]:
    if values.size <= KEPT_PIXELS:
        return values
    factor = (KEPT_PIXELS / values.size) ** 0.5
    height, width = (max(1, int(side * factor)) for side in values.shape)
    return np.asarray(as_pillow(values).resize((width, height), Image.Resampling.BOX))
