"""The format of a file, as far as its name tells. Planning uses this, so it imports no NumPy."""

import re
from pathlib import Path
from typing import Literal

from tangentlab.errors import InputError

MATRICES = {".mat", ".npz", ".npy", ".h5", ".hdf5", ".hdf", ".he5"}
WORKBOOKS = {".xlsx", ".xlsm"}
PARQUET = {".parquet", ".pq"}
TABLES = {".csv", ".tsv", ".tab", ".txt", ".dat", ".data"} | WORKBOOKS | PARQUET


def is_idx(path: Path) -> bool:
    return bool(re.search(r"[-.]idx\d?([-.]\w+)?(\.gz)?$", path.name.lower()))


def format_of(path: Path) -> Literal["images", "matrices", "tables"]:
    suffix = "" if path.is_dir() else path.suffix.lower()
    if suffix in (".xls", ".ods", ".numbers"):
        raise InputError(f"{suffix} files cannot be read. Save it as .xlsx or as CSV.")
    if suffix in TABLES:
        return "tables"
    return "matrices" if suffix in MATRICES or (is_idx(path) and not path.is_dir()) else "images"


def sibling_labels(path: Path) -> Path | None:
    """train-labels-idx1-ubyte for train-images-idx3-ubyte, gzipped or not."""
    name = path.name.replace("images", "labels").replace("idx3", "idx1").removesuffix(".gz")
    if not is_idx(path) or "images" not in path.name:
        return None
    return next(
        (p for p in (path.with_name(name), path.with_name(f"{name}.gz")) if p.is_file()), None
    )
