"""How much memory a search needs, and refusing one that cannot have it."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import psutil

from tangentlab.errors import InputError
from tangentlab.evaluation.candidates import Candidate, Search
from tangentlab.fitting import Shape

PYTHON = 150e6  # bytes, for the interpreter and the libraries
COPIES_OF_SAMPLES = 4  # all samples, a fold's, a scaled or centred copy of those, and a model's
SQUARES = 6  # a Gram or kernel matrix, its eigenvectors, and the solver's copies
LIMITS = {"": ".{}/memory.max", "memory": "memory{}/memory.limit_in_bytes"}  # cgroups 2 and 1


def peak_bytes(candidate: Candidate, shape: Shape) -> float:
    method, settings = candidate.module, candidate.settings
    shape = shape if candidate.spec.unlabelled else shape.labelled
    own = method.memory(shape, **settings) if hasattr(method, "memory") else 0
    side = shape.n_samples if candidate.spec.dense else shape.rank
    pca = 8 * SQUARES * side**2 if "pca" in settings or "n_components" in settings else 0
    return PYTHON + 8 * COPIES_OF_SAMPLES * shape.n_samples * shape.n_features + max(own, pca)


def most_bytes(search: Search, shapes: Sequence[Shape]) -> float:
    return max(peak_bytes(each, shapes[each.recipe]) for each in search.candidates)


def available_bytes(root: Path = Path("/")) -> int:
    """The machine's memory, or less where a control group limits this process, as in a container.

    Under Slurm that limit is the job's own request, which a retry raises, so it does not count.
    """
    limits, groups = [psutil.virtual_memory().total], root / "proc/self/cgroup"
    if groups.exists() and "SLURM_JOB_ID" not in os.environ:
        for line in groups.read_text().splitlines():
            _, controllers, group = line.split(":", 2)
            if controllers in LIMITS:
                for level in Path(group), *Path(group).parents:
                    file = root / "sys/fs/cgroup" / LIMITS[controllers].format(level)
                    with suppress(OSError, ValueError):  # none at this level, or "max"
                        limits.append(int(file.read_text()))
    return min(limits)


def check_memory(search: Search, shapes: Sequence[Shape], memory_gb: float | None) -> None:
    """Leaving such candidates out instead would make the result depend on the machine."""
    needed = most_bytes(search, shapes) / 1e9
    limit = memory_gb or available_bytes() / 1e9
    if needed > limit:
        source = "memory_gb allows" if memory_gb else "this machine or container has"
        raise InputError(
            f"on {shapes[0].n_samples:,} samples of {shapes[0].n_features:,} features this needs "
            f"about {needed:,.1f} GB of memory, and {source} {limit:,.1f}.\n"
            "Use fewer samples, a smaller preprocess.size, or a linear method such "
            "as lltsa. Where a larger machine will run the fit, set memory_gb."
        )
