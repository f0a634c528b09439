"""HDF5 files: written whole, read without locks, and never holding a pickle."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import h5py

from tangentlab.files import atomic, checksum

SEAL = b"\ncrc32 %08x\n"
SEAL_SIZE = len(SEAL % 0)


@contextmanager
def create(path: Path, sealed: bool = False) -> Iterator[h5py.File]:
    """sealed: end the file with a checksum of all its bytes, which HDF5 readers pass over."""
    # Through a Python file, a full disk is an OSError; HDF5's own driver can crash on closing.
    with atomic(path) as draft, draft.open("w+b") as stream:
        with h5py.File(stream, "w") as file:
            yield file
        if sealed:
            stream.seek(0, 2)
            stream.flush()
            stream.write(SEAL % checksum(draft))


def is_sealed(path: Path) -> bool:
    """Whether a sealed file is as it was written. HDF5's own checksums leave out its text."""
    with path.open("rb") as stream:
        size = stream.seek(max(0, path.stat().st_size - SEAL_SIZE))
        return SEAL % checksum(path, size) == stream.read()


def is_self_contained(file: h5py.File) -> bool:
    """Whether reading all of it opens no other file, and takes no more memory than its size."""
    names: list[str] = []
    file.visit_links(names.append)
    if not all(isinstance(file.get(name, getlink=True), h5py.HardLink) for name in names):
        return False
    nodes = [file[name] for name in names]
    arrays = [node for node in nodes if isinstance(node, h5py.Dataset)]
    return (
        len(set(nodes)) == len(nodes)
        and not any(array.external or array.is_virtual for array in arrays)
        and sum(array.nbytes for array in arrays) <= file.id.get_filesize()
    )


def read(path: Path) -> h5py.File:
    """Writes are atomic, so no lock is needed; network file systems often have none.

    With its usual driver, HDF5 refuses a file that the process has open under other locking.
    """
    return h5py.File(path, "r", driver="stdio", locking=False)


def put_json(group: h5py.Group, name: str, value: Any) -> None:
    group[name] = json.dumps(value)


def get_json(group: h5py.Group, name: str) -> Any:
    return json.loads(group[name][()])
