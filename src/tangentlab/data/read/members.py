"""The files of a folder or an archive. Archives are read in place, never unpacked."""

import lzma
import tarfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any

from tangentlab.data.read.limits import check_unpacked
from tangentlab.errors import InputError
from tangentlab.files import is_litter, sample_files

Opener = Callable[[], IO[bytes]]
Members = list[tuple[str, Opener]]

TARS = (".tar", ".tgz", ".tbz2", ".txz", ".tar.gz", ".tar.bz2", ".tar.xz")
DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError)


def is_archive(path: Path) -> bool:
    return not path.is_dir() and path.name.lower().endswith((".zip", *TARS))


@contextmanager
def members(path: Path) -> Iterator[Members]:
    """Names and openers, in stored order: a compressed tar is quick only from front to back."""
    if not is_archive(path):
        files = sample_files(path)
        yield [(tidy(name or path.name), partial(_open, file)) for name, file in files]
        return
    try:
        with (_zip if path.suffix.lower() == ".zip" else _tar)(path) as found:
            named = ((tidy(name), opener) for name, opener in found)
            yield [(name, opener) for name, opener in named if not is_litter(name)]
    except DAMAGE:
        raise InputError("this archive is damaged or cut short. Copy or pack it again.") from None
    except UnicodeDecodeError:
        raise InputError(
            "its files' names are not UTF-8. Unpack it, and give the folder."
        ) from None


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


@contextmanager
def _zip(path: Path) -> Iterator[Members]:
    with zipfile.ZipFile(path, metadata_encoding="utf-8") as archive:
        entries = [entry for entry in archive.infolist() if not entry.is_dir()]
        check_unpacked(sum(entry.file_size for entry in entries))
        if any(entry.flag_bits & 1 for entry in entries):
            raise InputError("this archive has a password. Unpack it, and give the folder.")
        try:
            yield [(entry.filename, partial(archive.open, entry)) for entry in entries]
        except NotImplementedError as error:
            raise InputError(f"{error}. Unpack the archive, and give the folder.") from None


@contextmanager
def _tar(path: Path) -> Iterator[Members]:
    with tarfile.open(path) as archive:
        found: list[tuple[str, Any]] = []
        size = 0
        for entry in archive:
            check_unpacked(size := size + entry.size)
            # tar stores the second of two hard-linked files as a link to the first.
            if entry.isfile() or entry.islnk():
                found.append((entry.name, partial(archive.extractfile, entry)))
        # tarfile takes a cut between two members for the end, which is marked by zeros.
        archive.fileobj.seek(archive.offset)
        if archive.fileobj.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
            raise EOFError
        yield found
