"""The files of a folder or an archive."""

import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO

from tangentlab.data.folders import offered_files
from tangentlab.files import is_litter

Opener = Callable[[], IO[bytes]]
Members = list[tuple[str, Opener]]

TARS = (".tar", ".tgz", ".tbz2", ".txz", ".tar.gz", ".tar.bz2", ".tar.xz")


def is_archive(path: Path) -> bool:
    return not path.is_dir() and path.name.lower().endswith((".zip", *TARS))


@contextmanager
def members(path: Path) -> Iterator[Members]:
    """Names and openers, in stored order: a compressed tar is quick only from front to back."""
    if not is_archive(path):
        files = offered_files(path)
        yield [(tidy(name or path.name), partial(_open, file)) for name, file in files]
        return
    from tangentlab.data.read.archives import opened

    with opened(path) as found:
        named = ((tidy(name), opener) for name, opener in found)
        yield [(name, opener) for name, opener in named if not is_litter(name)]


def loose(paths: list[Path]) -> Members:
    """Files that were named one by one keep the names that they were given."""
    return [(str(path), partial(_open, path)) for path in paths]


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def tidy(name: str) -> str:
    """One spelling of a name, whichever system wrote it."""
    name = name.replace("\\", "/").encode(errors="backslashreplace").decode()
    parts = (part for part in name.split("/") if part not in ("", ".", ".."))
    return unicodedata.normalize("NFC", "/".join(parts))
