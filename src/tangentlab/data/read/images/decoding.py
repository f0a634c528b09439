"""From a file to an upright image, with its colours and its size."""

import re
import warnings
from collections import Counter
from pathlib import PurePosixPath
from typing import IO

from PIL import Image, ImageOps

from tangentlab.data.read.limits import MAX_PIXELS
from tangentlab.data.read.members import Opener
from tangentlab.errors import InputError

FORMATS = ("PNG", "JPEG", "PPM", "BMP", "GIF", "TIFF", "WEBP")
SUFFIX = re.compile(r"\.(png|jpe?g|jpe|jfif|p[gpbn]m|bmp|gif|tiff?|webp|hei[cf]|avif|jp2)", re.I)
SIGNATURE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|P[1-6]\s+[#\d]|BM....\0{4}|GIF8|II[*+]\0|MM\0[*+]|RIFF....WEBP", re.S
)
TOO_LARGE = f"it has more than the limit of {MAX_PIXELS:,} pixels. Scale it down."


def is_image(name: str, opener: Opener) -> bool:
    """A file that is named as an image or starts as one has to decode, and is never skipped."""
    if SUFFIX.fullmatch(PurePosixPath(name).suffix):
        return True
    with opener() as stream:
        return bool(SIGNATURE.match(stream.read(16)))


def decode(stream: IO[bytes], remarks: Counter[str]) -> Image.Image:
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(stream, formats=FORMATS) as image:
            if image.width * image.height > MAX_PIXELS:
                raise InputError(TOO_LARGE)
            if image.format != "MPO" and getattr(image, "is_animated", False):
                remarks["Images with several frames, of which the first is used"] += 1
            ImageOps.exif_transpose(image, in_place=True)
            deep = image.mode == "I" and image.format == "PPM"
            return image.convert("I;16") if deep else image
    except InputError:
        raise
    except Image.DecompressionBombError:
        raise InputError(TOO_LARGE) from None
    except Exception:  # each decoder has its own exceptions for bytes that make no sense
        raise InputError(
            "this image is damaged, or is not PGM, PNG, JPEG, TIFF, BMP, GIF or WebP. "
            "Replace, convert or remove it."
        ) from None
