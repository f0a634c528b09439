"""From a file to an upright image, with its colours and its size."""

import io
import re
import sys
import warnings
from collections import Counter
from contextlib import suppress
from pathlib import PurePosixPath
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageFile, ImageOps

from tangentlab.data.formats import IMAGE_START
from tangentlab.data.read.limits import MAX_PIXELS, NO_MEMORY
from tangentlab.data.read.members import Opener
from tangentlab.errors import InputError

FORMATS = ("PNG", "JPEG", "PPM", "BMP", "GIF", "TIFF", "WEBP", "AVIF")
SUFFIX = re.compile(r"\.(png|jpe?g|jpe|jfif|p[gpbn]m|bmp|gif|tiff?|webp|hei[cf]|avif|jp2)", re.I)
DEEP_COLOUR = re.compile(r"RGB[AX]?;16[BLN]")
OTHER_BYTE = {"B": "L", "L": "B", "N": "B" if sys.byteorder == "little" else "L"}
TOO_LARGE = f"it has more than the limit of {MAX_PIXELS:,} pixels. Scale it down."

# Pillow has no mode for signed or coloured 16-bit values, so all 16-bit images are arrays.
Decoded = Image.Image | NDArray[Any]


def is_image(name: str, opener: Opener) -> bool:
    """A file that is named as an image or starts as one has to decode, and is never skipped."""
    if SUFFIX.fullmatch(PurePosixPath(name).suffix):
        return True
    with opener() as stream:
        return bool(IMAGE_START.match(stream.read(16)))


def decode(stream: IO[bytes], remarks: Counter[str]) -> Decoded:
    data = stream.read()  # to its end, where an archive checks its checksum
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(data), formats=_formats(data))
            if image.width * image.height > MAX_PIXELS:
                raise InputError(TOO_LARGE)
            if image.format != "MPO" and getattr(image, "is_animated", False):
                remarks["Images with several frames, of which the first is used"] += 1
            if data.startswith((b"P5", b"P6")):
                _check_line_ends(image, data)
            return _at_full_depth(image, data, remarks)
    except MemoryError:
        raise InputError(NO_MEMORY) from None
    except InputError:
        raise
    except Image.DecompressionBombError:
        raise InputError(TOO_LARGE) from None
    except Exception:  # each decoder has its own exceptions for bytes that make no sense
        raise InputError(
            "this image is damaged, or is not PGM, PNG, JPEG, TIFF, BMP, GIF, WebP, AVIF or HEIC. "
            "Replace, convert or remove it."
        ) from None


def _formats(data: bytes) -> tuple[str, ...]:
    """HEIC's decoder is loaded only for a file that may need it."""
    if data[4:8] != b"ftyp":
        return FORMATS
    from pi_heif import register_heif_opener

    register_heif_opener()
    return *FORMATS, "HEIF"


def _upright(image: Image.Image) -> Image.Image:
    image.load()
    # Pillow turns the image first, and then fails to write back EXIF tags that break the standard.
    with suppress(Exception):
        ImageOps.exif_transpose(image, in_place=True)
    return image


def _at_full_depth(image: ImageFile.ImageFile, data: bytes, remarks: Counter[str]) -> Decoded:
    args = image.tile[0].args if image.tile else None
    stored = str(args[0] if isinstance(args, tuple) else args)
    tags = getattr(image, "tag_v2", {})
    bits = tags.get(ExifTags.Base.BitsPerSample, ())
    if tags.get(ExifTags.Base.PlanarConfiguration) == 2 and bits[1:2] == (16,):
        raise InputError("16-bit colour in separate planes cannot be read. Save it as a PNG.")
    if stored in ("I;16BS", "I;32BS", "F;32BF") and image.tile[0].codec_name == "libtiff":
        # libtiff has already put these in the machine's byte order, and Pillow would swap again.
        _read_as(image, stored.replace("B", "N"))
    if DEEP_COLOUR.fullmatch(stored):
        return np.asarray(_upright(image), np.uint16) << 8 | _low_bytes(data, stored)
    if image.mode.startswith("I;16") or (image.mode == "I" and image.format == "PPM"):
        values = np.asarray(_upright(image), np.uint16)
        # Pillow inverts a WhiteIsZero TIFF only up to 8 bits.
        return ~values if tags.get(ExifTags.Base.PhotometricInterpretation) == 0 else values
    if image.mode == "I" and ";16" in stored:
        return np.asarray(_upright(image), np.int16)
    if stored.endswith((";16B", ";16L")) or (data[:2] == b"P6" and _bytes_per_value(image) > 1):
        remarks["16-bit images of which only 8 bits are read (RGB or grey PNG keeps all)"] += 1
    return _upright(image)


def _low_bytes(data: bytes, stored: str) -> NDArray[Any]:
    """Pillow keeps the high byte of a colour. Told the opposite byte order, it keeps the low."""
    image = Image.open(io.BytesIO(data))
    _read_as(image, stored[:-1] + OTHER_BYTE[stored[-1]])
    return np.asarray(_upright(image))


def _read_as(image: ImageFile.ImageFile, stored: str) -> None:
    image.tile = [
        tile._replace(args=(stored, *tile.args[1:]) if isinstance(tile.args, tuple) else stored)
        for tile in image.tile
    ]


def _bytes_per_value(pnm: ImageFile.ImageFile) -> int:
    args = pnm.tile[0].args
    return 2 if pnm.mode == "I" or (isinstance(args, tuple) and args[-1] > 255) else 1


def _check_line_ends(pnm: ImageFile.ImageFile, data: bytes) -> None:
    """A PGM or PPM that was copied as text has a CR before each LF, which shifts its pixels."""
    body = data[pnm.tile[0].offset - 1 :]
    spare = len(body) - 1 - pnm.width * pnm.height * len(pnm.mode) * _bytes_per_value(pnm)
    if spare > 0 and (body.startswith(b"\r\n") or spare == body.count(b"\r\n")):
        raise InputError(
            "this image is damaged: its line ends were turned into CR LF, which shifts its pixels. "
            "Copy or unpack it again as binary, not as text."
        )
