"""How much memory a search needs, and refusing one that cannot have it."""

from collections.abc import Sequence

import psutil

from tangentlab.errors import InputError
from tangentlab.evaluation.candidates import Candidate, Search
from tangentlab.fitting import Shape

COPIES_OF_SAMPLES = 3  # all samples, a fold's, and a scaled or centred copy of those


def peak_bytes(candidate: Candidate, shape: Shape) -> float:
    method, settings = candidate.module, candidate.settings
    own = method.memory(shape, **settings) if hasattr(method, "memory") else 0
    pca = 8 * 4 * shape.rank**2 if "pca" in settings or "n_components" in settings else 0
    return 8 * COPIES_OF_SAMPLES * shape.n_samples * shape.n_features + max(own, pca)


def most_bytes(search: Search, shapes: Sequence[Shape]) -> float:
    return max(peak_bytes(each, shapes[each.recipe]) for each in search.candidates)


def check_memory(search: Search, shapes: Sequence[Shape], memory_gb: float | None) -> None:
    """Leaving such candidates out instead would make the result depend on the machine."""
    needed = most_bytes(search, shapes) / 1e9
    limit = memory_gb or psutil.virtual_memory().total / 1e9
    if needed > limit:
        source = "memory_gb allows" if memory_gb else "this machine has"
        raise InputError(
            f"on {shapes[0].n_samples:,} samples of {shapes[0].n_features:,} features this needs "
            f"about {needed:,.1f} GB of memory, and {source} {limit:,.1f}.\n"
            "Use fewer samples, a smaller preprocess.size, or a linear method such "
            "as lltsa. Where a larger machine will run the fit, set memory_gb."
        )
