"""What a job asks of a cluster. The estimates are generous, and each retry doubles them."""

import math
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from tangentlab.catalogue.methods import METHODS
from tangentlab.files import listing
from tangentlab.planning.jobs import Job
from tangentlab.planning.receipts import Receipt

LARGE_MB = 10  # of data files; smaller data gains more from many jobs than from many threads
THREADS = 4
UNPACKED = 16  # a byte of a compressed file becomes about this many as doubles


@dataclass(frozen=True)
class Load:
    """megabytes: of the samples as doubles."""

    megabytes: float
    n_samples: float = 0


@cache
def _source_megabytes(job: Job) -> float:
    if job.rule != "ingest":
        return sum(map(_source_megabytes, set(job.needs("ingest") or job.inputs[:1])))
    with suppress(OSError):  # not downloaded yet
        files = (file for path in job.hints["digests"] for _, file in listing(Path(path)))
        return sum(file.stat().st_size for file in files) / 1e6
    return 0.0


def _size(job: Job) -> Load:
    """Measured once `preprocess` has run, and until then guessed from the data's files."""
    for features in job.needs("preprocess"):
        if known := Receipt.of(features.output).facts:
            return Load(**known)
    return Load(UNPACKED * _source_megabytes(job))


def threads(job: Job) -> int:
    numeric = job.needs("preprocess")
    return THREADS if numeric and _source_megabytes(job) > LARGE_MB else 1


def megabytes(job: Job, attempt: int) -> int:
    size = _size(job)
    dense = "entry" in job.settings and METHODS[job.settings["entry"].method].dense
    kernels = 4 * 8e-6 * size.n_samples**2 if dense else 0
    return math.ceil(1000 + 5 * size.megabytes + kernels) * 2 ** (attempt - 1)


def minutes(job: Job, attempt: int) -> int:
    """A fold costs a pass over the samples for each candidate, and a search among all pairs."""
    size, n_splits = _size(job), len(job.settings.get("splits", [0]))
    per_split = size.megabytes / 20 + (size.n_samples / 10_000) ** 2
    return math.ceil(10 + n_splits * (2 + per_split)) * 2 ** (attempt - 1)
