"""What a job asks of a cluster; each retry doubles it. `benchmarks.memory` compares with peaks."""

import math
import zipfile
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from tangentlab.catalogue.methods import METHODS
from tangentlab.data.folders import sample_files
from tangentlab.data.formats import MATRICES, TABLES, is_idx, suffix_of
from tangentlab.planning.jobs import Job
from tangentlab.planning.receipts import Receipt

LARGE_MB = 10  # of data files; smaller data gains more from many jobs than from many threads
MANY = 4000  # samples
THREADS = 4
PYTHON_MB = 200  # the interpreter and the libraries of a stage
DRAWING_MB = 200
NETWORK_MB = 600  # PyTorch and a small network
COPIES = 6  # of the features, in the hungriest method
SQUARES = 6  # matrices over all pairs of samples or of features
AUTO_SIDE = 6000  # `auto` tries no method whose square matrices are larger
TARS = {".tar", ".tgz", ".tbz2", ".txz", ".bz2", ".xz"}  # whose files cannot be listed quickly
# The bytes of memory that reading takes, for one byte of a file.
PER_BYTE = {"array": 5, "table": 12, "kept image": 12, "decoded image": 40}
MOST_BYTES = {"kept image": 2**20, "decoded image": 15 * 10**8}  # as the readers' limits allow


@dataclass(frozen=True)
class Load:
    """Of the features. megabytes: as doubles. n_samples: with their augmented copies."""

    megabytes: float
    n_samples: float


@dataclass(frozen=True)
class Reading:
    """In megabytes: a data set's files, the memory for its samples, and more to decode one."""

    files: float
    memory: float
    decoding: float = 0


@cache
def _reading(job: Job) -> Reading:
    """Images are decoded one at a time and kept small, so that their files' size says little."""
    if job.rule != "ingest":
        parts = list(map(_reading, set(job.needs("ingest") or job.inputs[:1])))
        return Reading(sum(part.files for part in parts), sum(part.memory for part in parts))
    files, kept, decoded = [], 0, 0
    with suppress(OSError, zipfile.BadZipFile):  # not downloaded yet, or for `ingest` to refuse
        files = [file for path in job.hints["digests"] for file in _unpacked(Path(path))]
    for name, size in files:
        if (suffix := suffix_of(name)) in TABLES:
            kept += PER_BYTE["table"] * size
        elif suffix in MATRICES or suffix in TARS or is_idx(Path(name)):
            kept += PER_BYTE["array"] * size
        else:
            kept += min(PER_BYTE["kept image"] * size, MOST_BYTES["kept image"])
            decoded = max(decoded, PER_BYTE["decoded image"] * size)
    decoded = min(decoded, MOST_BYTES["decoded image"])
    return Reading(sum(size for _, size in files) / 1e6, kept / 1e6, decoded / 1e6)


def _unpacked(path: Path) -> list[tuple[str, int]]:
    """The name and size of each file that the data is read from."""
    if suffix_of(path.name) in (".zip", ".npz"):
        with zipfile.ZipFile(path) as archive:
            return [(entry.filename, entry.file_size) for entry in archive.infolist()]
    return [(file.name, file.stat().st_size) for _, file in sample_files(path)]


def _load(job: Job) -> Load:
    """Measured once `preprocess` has run, and until then guessed from the data's files."""
    for features in job.needs("preprocess"):
        with suppress(TypeError):
            return Load(**Receipt.of(features.output).facts)
    return Load(_reading(job).memory / COPIES, 1)


def _needed_megabytes(job: Job) -> float:
    if job.rule in ("ingest", "preprocess", "split"):
        return _reading(job).memory + _reading(job).decoding + NETWORK_MB * _runs_a_network(job)
    if job.rule == "summarize":
        return 3 * sum(_megabytes_of(each.output) for each in job.needs("evaluate"))
    if job.rule == "report":
        models = (_megabytes_of(path) for each in job.needs("train") for path in each.products[:1])
        return DRAWING_MB + 3 * max(models, default=0)
    load = _load(job)
    side = min(load.n_samples, load.megabytes / 8e-6 / load.n_samples)
    if "entry" in job.settings:
        method = METHODS[job.settings["entry"].method]
        side = load.n_samples if method.dense else side
        side = min(load.n_samples, AUTO_SIDE) if method.chooses else side
    return COPIES * load.megabytes + SQUARES * 8e-6 * side**2


def _runs_a_network(job: Job) -> bool:
    return job.rule == "preprocess" and "network" in job.settings["grid"]


def _megabytes_of(path: Path) -> float:
    return path.stat().st_size / 1e6 if path.exists() else 0


def threads(job: Job) -> int:
    if _runs_a_network(job):
        return THREADS
    if not job.needs("preprocess"):
        return 1
    # A whole grid of patches takes so long that the run would end waiting for it alone.
    is_longest = job.rule == "evaluate" and job.needs("graph") and _load(job).n_samples > MANY
    return THREADS if is_longest or _reading(job).files > LARGE_MB else 1


def megabytes(job: Job, attempt: int) -> int:
    return math.ceil(PYTHON_MB + _needed_megabytes(job)) * 2 ** (attempt - 1)


def minutes(job: Job, attempt: int) -> int:
    """A fold costs a pass over the samples for each candidate, and a search among all pairs."""
    if _runs_a_network(job):
        return math.ceil(10 + _reading(job).memory / 10) * 2 ** (attempt - 1)
    size, n_splits = _load(job), len(job.settings.get("splits", [0]))
    if not job.needs("preprocess"):
        size = Load(_reading(job).files, 0)
    per_split = size.megabytes / 20 + (size.n_samples / 10_000) ** 2
    return math.ceil(10 + n_splits * (2 + per_split)) * 2 ** (attempt - 1)
