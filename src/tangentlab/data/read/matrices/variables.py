"""The arrays in a .mat, NumPy, HDF5 or IDX file, by name."""

import gzip
import math
import struct
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tangentlab.data.formats import is_idx
from tangentlab.data.read.limits import check_unpacked, check_values
from tangentlab.errors import InputError

Variables = dict[str, NDArray[Any]]

IDX_TYPES = {0x08: "u1", 0x09: "i1", 0x0B: ">i2", 0x0C: ">i4", 0x0D: ">f4", 0x0E: ">f8"}


def read_variables(path: Path) -> Variables:
    """A field of a struct, or a member of a group, is named outer/inner."""
    readers = {".mat": _matlab, ".npz": _numpy, ".npy": _numpy}
    reader = readers.get(path.suffix.lower(), _idx if is_idx(path) else _hdf5)
    try:
        with warnings.catch_warnings(action="ignore"):
            return dict(_flattened("", reader(path)))
    except (InputError, FileNotFoundError, PermissionError):
        raise
    except Exception as error:  # each library has its own exceptions for bytes that make no sense
        raise InputError(
            f"this file is damaged, or is not what its name says ({error}). Copy or save it again."
        ) from None


def _flattened(name: str, value: Any) -> Iterator[tuple[str, NDArray[Any]]]:
    if isinstance(value, dict):
        for key, inner in value.items():
            if not key.startswith(("__", "#")):
                yield from _flattened(f"{name}/{key}" if name else key, inner)
    elif hasattr(value, "toarray"):
        check_values(math.prod(value.shape), name)
        dense = value.toarray()
        yield name, dense.ravel() if 1 in dense.shape else dense
    elif isinstance(value, list) and len({np.shape(item) for item in value}) > 1:
        yield name, np.fromiter(value, dtype=object)
    elif isinstance(value, list) and value and np.ndim(value[0]) > 1:
        yield name, np.stack(value, axis=-1)
    elif np.ndim(value):
        yield name, np.asarray(value)


def _matlab(path: Path) -> dict[str, Any]:
    from pymatreader import read_mat, whosmat

    for name, shape, kind in whosmat(path):
        check_values(math.prod(shape), name)
        if kind in ("string", "table", "categorical", "opaque"):
            raise InputError(
                "it holds a MATLAB string, table or categorical, which only MATLAB can read. "
                "Convert it with cellstr or table2array, or use writetable."
            )
    return read_mat(path)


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
        if isinstance(node, h5py.Dataset) and node.shape:
            check_values(node.size, name)
            if node.external or node.is_virtual:
                raise InputError(f"{name} is kept in other files. Save it into this one.")
            found[name] = (node.asstr() if h5py.check_string_dtype(node.dtype) else node)[()]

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
