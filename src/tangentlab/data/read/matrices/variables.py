"""The arrays in a .mat, NumPy, HDF5 or IDX file, by name."""

import errno
import fnmatch
import gzip
import math
import re
import struct
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tangentlab.data.formats import is_idx
from tangentlab.data.read.limits import NO_MEMORY, check_unpacked, check_values
from tangentlab.errors import InputError

Variables = dict[str, NDArray[Any]]

IDX_TYPES = {0x08: "u1", 0x09: "i1", 0x0B: ">i2", 0x0C: ">i4", 0x0D: ">f4", 0x0E: ">f8"}


def read_variables(path: Path, scalars: bool = False) -> Variables:
    """A field of a struct, or a member of a group, is named outer/inner."""
    readers = {".mat": _matlab, ".npz": _numpy, ".npy": _numpy}
    reader = readers.get(path.suffix.lower(), _idx if is_idx(path) else _hdf5)
    try:
        with warnings.catch_warnings(action="ignore"):
            return {name: v for name, v in _flattened("", reader(path)) if scalars or v.ndim}
    except (InputError, FileNotFoundError, PermissionError):
        raise
    except Exception as error:  # each library has its own exceptions for bytes that make no sense
        if isinstance(error, MemoryError) or getattr(error, "errno", None) == errno.ENOMEM:
            raise InputError(NO_MEMORY) from None
        raise InputError(
            f"this file is damaged, or is not what its name says ({error}). Copy or save it again."
        ) from None


def called(usual: re.Pattern[str], variables: Variables) -> list[str]:
    return [name for name in variables if usual.fullmatch(name.rpartition("/")[2])]


def described(variables: Variables) -> str:
    shown = (f"{name} ({' x '.join(map(str, v.shape))})" for name, v in variables.items())
    return ", ".join(shown) or "none"


def known(name: str, variables: Variables, key: str) -> str:
    if name not in variables:
        choices = f"Choose from: {described(variables)}." if variables else "The file has no other."
        raise InputError(f"{key}: there is no variable {name!r}. {choices}")
    return name


def matching(patterns: Sequence[str], variables: Variables) -> list[str]:
    """The names that `variable` picks, in the order of its patterns."""
    names = []
    for pattern in patterns:
        hits = [] if pattern in variables else sorted(fnmatch.filter(variables, pattern))
        names += hits or [known(pattern, variables, "variable")]
    return list(dict.fromkeys(names))


def _flattened(name: str, value: Any) -> Iterator[tuple[str, NDArray[Any]]]:
    if isinstance(value, dict):
        for key, inner in value.items():
            if not key.startswith(("__", "#")):
                yield from _flattened(f"{name}/{key}" if name else key, inner)
    elif hasattr(value, "toarray"):
        check_values(math.prod(value.shape), name)
        dense = value.toarray()
        yield name, dense.ravel() if 1 in dense.shape else dense
    elif isinstance(value, list):
        with suppress(ValueError):  # cells of uneven cells are neither samples nor labels
            yield name, _cells(value)
    elif np.ndim(value) or isinstance(value, int | float | np.number | np.ndarray):
        yield name, np.asarray(value)


def _cells(cells: list[Any]) -> NDArray[Any]:
    if len({np.shape(cell) for cell in cells}) > 1:
        return np.fromiter(cells, dtype=object)
    return np.stack(cells, axis=-1) if cells and np.ndim(cells[0]) > 1 else np.asarray(cells)


def _matlab(path: Path) -> dict[str, Any]:
    import h5py
    from pymatreader import read_mat, utils, whosmat

    if not h5py.is_hdf5(path):
        _check_matlab(whosmat(path))
        return read_mat(path)
    # read_mat would lock a file of version 7.3, which fails while another program has it open.
    with h5py.File(path, "r", locking=False) as file:
        _check_matlab(listed := utils._whosmat_hdf5(file))
        found = utils._hdf5todict(file, ignore_fields=["#refs#", "#subsystem#"])
    # pymatreader joins a column of letters into one word.
    columns = (name for name, shape, kind in listed if kind == "char" and shape[1:] == (1,))
    return found | {name: list(found[name]) for name in columns}


def _check_matlab(listed: list[tuple[str, tuple[int, ...], str]]) -> None:
    for name, shape, kind in listed:
        check_values(math.prod(shape), name)
        if kind in ("string", "table", "categorical", "opaque"):
            raise InputError(
                "it holds a MATLAB string, table or categorical, which only MATLAB can read. "
                "Convert it with cellstr or table2array, or use writetable."
            )


def _numpy(path: Path) -> dict[str, Any]:
    try:
        if path.suffix.lower() == ".npy":
            mapped = np.load(path, mmap_mode="r")
            check_values(mapped.size, path.name)
            return {"data": np.array(mapped)}
        with zipfile.ZipFile(path) as archive:
            check_unpacked(sum(entry.file_size for entry in archive.infolist()))
        with np.load(path) as arrays:
            if {"format", "shape", "data"} <= set(arrays):
                from scipy.sparse import load_npz

                return {"data": load_npz(path)}
            return dict(arrays)
    except ValueError as error:
        if "object" not in str(error).lower():
            raise
        raise InputError(
            "it holds Python objects, which are unsafe to load. "
            "Save numbers as .astype(float) and labels as .astype(str)."
        ) from None


def _hdf5(path: Path) -> dict[str, Any]:
    import h5py

    found = {}

    def visit(name: str, node: Any) -> None:
        if isinstance(node, h5py.Dataset) and node.shape is not None:
            check_values(node.size, name)
            if node.external or node.is_virtual:
                raise InputError(f"{name} is kept in other files. Save it into this one.")
            found[name] = node[()]

    with h5py.File(path, "r", locking=False) as file:
        file.visititems(visit)
    return found


def _idx(path: Path) -> dict[str, Any]:
    with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as stream:
        _, kind, rank = struct.unpack(">HBB", stream.read(4))
        shape, dtype = struct.unpack(f">{rank}I", stream.read(4 * rank)), np.dtype(IDX_TYPES[kind])
        check_values(math.prod(shape), path.name)
        # One byte more reaches the end, where gzip checks its checksum.
        values = np.frombuffer(stream.read(math.prod(shape) * dtype.itemsize + 1), dtype)
    return {"data": values.reshape(shape).astype(dtype.newbyteorder("="))}
