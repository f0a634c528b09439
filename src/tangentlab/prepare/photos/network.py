"""The step `network`. An image goes through alone and on one thread, so that its features follow
from its content and the weights, to the last bit, and can be kept.
"""

import hashlib
import random
from collections.abc import Callable
from contextlib import suppress
from functools import cache, lru_cache
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from threading import Lock
from typing import Any
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from tangentlab.catalogue.steps import FACES
from tangentlab.files import atomic
from tangentlab.numerics import Array
from tangentlab.numerics.parallel import BLOCK_VALUES, in_blocks
from tangentlab.progress import with_bar
from tangentlab.weights import EXTRAS, sha256
from tangentlab.weights.networks import Pin, pinned_files

Photo = NDArray[np.uint8]  # (height, width, 3)
Describer = Callable[[Photo], NDArray[Any]]

_loading = Lock()


def described(
    planes: list[NDArray[Any]], network: str, pin: Pin, results_cache: Path | None
) -> Array:
    """planes: red, green and blue of each image."""
    files = tuple(pinned_files(network, pin))
    extra = "faces" if network == FACES else "photos"
    folder = results_cache and results_cache / f"network/{pin['sha256'][:16]}-{_code(extra)}"

    def describe(photo: Photo) -> NDArray[Any]:
        with _loading:
            describer = _describer(extra, files, pin["sha256"])
        return describer(photo)

    def fill(block: slice) -> None:
        for row in order[block]:
            photo = np.stack(planes[3 * row : 3 * row + 3], axis=-1).round().astype(np.uint8)
            rows[row] = _remembered(describe, photo, folder) if folder else describe(photo)

    # Jobs that run at once each take their own order, and so share the work with no lock.
    rows: list[Any] = [None] * (len(planes) // 3)
    order = random.Random().sample(range(len(rows)), len(rows))
    list(with_bar(in_blocks(fill, len(rows), BLOCK_VALUES), len(rows), "images"))
    return np.array(rows, dtype=float)


def _module(extra: str) -> Any:
    return import_module(f"{__package__}.{'faces' if extra == 'faces' else 'scenes'}")


@lru_cache(2)
def _describer(extra: str, files: tuple[Path, ...], checksum: str) -> Describer:
    return _module(extra).load(files[0])


@cache
def _code(extra: str) -> str:
    """Kept features do not outlive the code or the libraries that computed them."""
    parts = [sha256(Path(_module(extra).__file__)), *map(version, EXTRAS[extra])]
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:8]


def _remembered(describe: Describer, photo: Photo, folder: Path) -> NDArray[Any]:
    """A zip file has a checksum, so that a damaged entry is computed again."""
    name = hashlib.sha256(repr(photo.shape).encode() + photo.tobytes()).hexdigest()
    path = folder / f"{name}.npz"
    unusable = OSError, EOFError, ValueError, KeyError, NotImplementedError, BadZipFile
    with suppress(*unusable), path.open("rb") as stream:
        return np.load(stream)["features"]
    features = describe(photo)
    with atomic(path) as draft, draft.open("wb") as stream:
        np.savez(stream, features=features)
    return features
