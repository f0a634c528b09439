"""The format of a file, mostly by its name. Planning uses this, so it imports no NumPy."""

import re
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import Literal

from tangentlab.errors import InputError

MATRICES = {".mat", ".npz", ".npy", ".h5", ".hdf5", ".hdf", ".he5"}
WORKBOOKS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
PARQUET = {".parquet", ".pq"}
TABLES = {".csv", ".tsv", ".tab", ".txt", ".dat", ".data", ".arff"} | WORKBOOKS | PARQUET
SOUNDS = {".wav", ".wave", ".flac", ".aif", ".aiff", ".ogg", ".mp3"}
DATA = TABLES | MATRICES | SOUNDS
IMAGES = {
    *(".png", ".apng", ".jpg", ".jpeg", ".jpe", ".jfif", ".jp2", ".j2k", ".gif", ".webp", ".avif"),
    *(".heic", ".heif", ".bmp", ".dib", ".tif", ".tiff", ".tga", ".pcx", ".ras", ".sgi"),
    *(".pgm", ".ppm", ".pbm", ".pnm", ".pfm"),
}
ARCHIVES = {".zip", ".tar", ".tgz", ".tbz2", ".txz"}
IMAGE_START = re.compile(
    rb"\x89PNG|\xff\xd8\xff|P[1-6]\s+[#\d]|BM....\0{4}|GIF8|II[*+]\0|MM\0[*+]|RIFF....WEBP"
    rb"|....ftyp(avi[fs]|hei[cxms]|hev[cx]|m[is]f1)",
    re.S,
)
TABLE_START = re.compile(rb"PAR1|PK\x03\x04|\x1f\x8b|\xff\xfe")
ABOUT_SAMPLES = re.compile(r"(.*/)?(read_?me|licen[cs]e|labels|metadata)\.\w+", re.I)
NOT_SAMPLES = {".yaml", ".yml", ".json", ".log", ".out", ".err", ".md", ".pdf", ".py", ".sh"}


def suffix_of(name: str) -> str:
    """In lower case, and that of the packed file for a .gz."""
    return PurePosixPath(name.lower().removesuffix(".gz")).suffix


def sample_names(names: Sequence[str]) -> list[str]:
    """Of a folder's files, by their relative names, those that could be samples.

    These are its images, or else its recordings, matrices or tables: those in subfolders, if any
    are. A name that tells nothing, such as subject01.happy, may be an image's.
    """
    suffixes = {name: suffix_of(name) for name in names}
    if IMAGES.isdisjoint(suffixes.values()):
        data = [n for n in names if suffixes[n] in DATA and not ABOUT_SAMPLES.fullmatch(n)]
        data = [name for name in data if "/" in name] or data
        # Tables that are no more than the other files tell about those.
        for kinds in SOUNDS | MATRICES, PARQUET, DATA:
            found = [name for name in data if suffixes[name] in kinds]
            if found and 2 * len(found) >= len(data):
                return found
    return [name for name in names if suffixes[name] not in DATA | NOT_SAMPLES]


def is_idx(path: Path) -> bool:
    return bool(re.search(r"[-.]idx\d?([-.]\w+)?(\.gz)?$", path.name.lower()))


def format_of(path: Path) -> Literal["images", "matrices", "signals", "tables"]:
    """Folders and archives count as images. A file whose name tells nothing is looked into."""
    suffix = suffix_of(path.name)
    if path.is_dir() or suffix in IMAGES | ARCHIVES or ".tar." in path.name.lower():
        return "images"
    if path.suffix.lower() in MATRICES or is_idx(path):
        return "matrices"
    if suffix in SOUNDS:
        return "signals"
    if suffix in TABLES:
        return "tables"
    with path.open("rb") as stream:
        start = stream.read(512)
    if IMAGE_START.match(start):
        return "images"
    if suffix != ".numbers" and (TABLE_START.match(start) or b"\0" not in start):
        return "tables"
    raise InputError(
        "this sort of file cannot be read. Give images, recordings, a matrix file (.mat, .npz, "
        ".npy, .h5, IDX) or a table (text, a workbook, Parquet, ARFF, LIBSVM)."
    )


def sibling_labels(path: Path) -> Path | None:
    """train-labels-idx1-ubyte for train-images-idx3-ubyte, gzipped or not."""
    name = path.name.replace("images", "labels").replace("idx3", "idx1").removesuffix(".gz")
    if not is_idx(path) or "images" not in path.name:
        return None
    return next(
        (p for p in (path.with_name(name), path.with_name(f"{name}.gz")) if p.is_file()), None
    )
