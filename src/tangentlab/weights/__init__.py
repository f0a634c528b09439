"""Pretrained weights: where they are, fetching them once, and telling them apart. No NumPy."""

import hashlib
import os
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from tangentlab.errors import InputError

FOLDER_VARIABLE = "TANGENTLAB_WEIGHTS"
EXTRAS = {"photos": ("torch", "transformers"), "faces": ("dlib",)}


def is_installed(extra: str) -> bool:
    return all(map(find_spec, EXTRAS[extra]))


def how_to_install(extra: str) -> str:
    return f'pip install ".[{extra}]", in the clone of tangentlab'


def require(extra: str, what: str) -> None:
    if not is_installed(extra):
        raise InputError(f"{what} needs the extra `{extra}`. Run {how_to_install(extra)}.")


def own_folder() -> Path | None:
    """Where the user keeps weights."""
    named = os.environ.get(FOLDER_VARIABLE)
    return Path(named).expanduser() if named else None


def sha256(path: Path) -> str:
    state = path.stat()
    return _sha256(path.resolve(), state.st_size, state.st_mtime_ns, state.st_ctime_ns)


@cache
def _sha256(path: Path, *state: int) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
