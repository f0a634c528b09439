"""Listing files, and writing one whole or not at all."""

import glob
import os
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

LITTER = {"__macosx", "thumbs.db", "desktop.ini", "@eadir", "__pycache__"}


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a temporary name beside `path`, and rename it to `path` once it is written."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}.draft")
    try:
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def remove_drafts(path: Path) -> None:
    """Clear away what killed attempts to write `path` left behind."""
    for draft in path.parent.glob(f".{glob.escape(path.name)}.*.draft"):
        draft.unlink(missing_ok=True)


def listing(path: Path, enters: Callable[[Path], bool] = lambda _: True) -> list[tuple[str, Path]]:
    """Every file at or below `path`, with its name relative to it. Links are followed."""
    if not path.is_dir():
        return [("", path)]
    found = []
    for folder, subfolders, names in os.walk(path, onerror=_refuse, followlinks=True):
        here = Path(folder)
        above = {parent.resolve() for parent in (here, *here.parents)} if subfolders else set()
        subfolders[:] = [
            name
            for name in subfolders
            if (here / name).resolve() not in above and enters(here / name)
        ]
        inside = here.relative_to(path).parts
        found += [("/".join([*inside, name]), here / name) for name in names]
    return sorted(found)


def is_litter(name: str) -> bool:
    """Whether a relative path is hidden, or something that a file manager left."""
    return any(part.startswith(".") or part.lower() in LITTER for part in name.split("/"))


def _refuse(error: OSError) -> None:
    raise error


def checksum(path: Path, size: int = sys.maxsize) -> int:
    """Of the first `size` bytes: enough to notice damage, and far quicker than SHA-256."""
    value = 0
    with path.open("rb") as stream:
        while block := stream.read(min(2**20, size - stream.tell())):
            value = zlib.crc32(block, value)
    return value
