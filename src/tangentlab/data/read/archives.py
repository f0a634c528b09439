"""The files of a zip or a tar, which are read in place and never unpacked."""

import gzip
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from tangentlab.data.read.limits import check_unpacked
from tangentlab.data.read.members import Members
from tangentlab.errors import InputError


@contextmanager
def opened(path: Path) -> Iterator[Members]:
    try:
        with (_zip if path.suffix.lower() == ".zip" else _tar)(path) as found:
            yield found
    except (
        zipfile.BadZipFile,
        tarfile.TarError,
        gzip.BadGzipFile,
        zlib.error,
        lzma.LZMAError,
        EOFError,
    ):
        raise InputError("this archive is damaged or cut short. Copy or pack it again.") from None
    except UnicodeDecodeError:
        raise InputError(
            "its files' names are not UTF-8. Unpack it, and give the folder."
        ) from None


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
        # A compressed stream's checksum is only checked at its very end.
        while rest := archive.fileobj.read(2**20):
            check_unpacked(size := size + len(rest))
        yield found
