"""Bringing images to one size."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tangentlab.catalogue.values import Size
from tangentlab.data.dataset import Samples
from tangentlab.numerics import Array


def resized(images: Samples, size: Size) -> Array:
    """Returns (n_images, height, width)."""
    if isinstance(images, np.ndarray) and images.shape[1:] == size:
        return images.astype(float)
    return np.array([_resized(image, size) for image in images], dtype=float)


def _resized(image: NDArray[Any], size: Size) -> NDArray[Any]:
    from PIL import Image

    if image.shape == size:
        return image
    grey = Image.fromarray(np.ascontiguousarray(image, dtype=np.float32))
    return np.asarray(grey.resize(size[::-1], Image.Resampling.BILINEAR))
