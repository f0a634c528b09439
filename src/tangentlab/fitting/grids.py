"""Grids of settings, and the default grid of the methods that learn from a neighbourhood graph."""

from collections.abc import Iterable, Iterator
from itertools import product
from types import ModuleType

from tangentlab.catalogue.values import Grid, Settings
from tangentlab.errors import InputError
from tangentlab.fitting.training import Shape, Training

LARGEST_DEFAULT_PCA = 200
LARGEST_DEFAULT_PATCH = 100


def points(grid: Grid) -> Iterator[Settings]:
    """Every combination, with those that can share work next to each other."""
    place = {"pca": 0, "search": 0, "n_neighbors": 1, "n_components": 3, "metric": 4, "match": 5}
    names = sorted(grid, key=lambda name: (place.get(name, 2), name))
    for values in product(*(grid[name] for name in names)):
        yield dict(zip(names, values, strict=True))


def grid_of(method: ModuleType, shape: Shape, given: Grid) -> Grid:
    """What is given overrules the method's defaults. Only the method can resolve `pca: auto`."""
    defaults = method.grid(shape, given)
    return defaults | {name: values for name, values in given.items() if name != "pca"}


def feasible(method: ModuleType, shape: Shape, given: Grid) -> tuple[list[Settings], list[str]]:
    """The grid points that can exist, the default first, and why each of the others cannot."""
    kept, reasons = [], []
    for settings in points(grid_of(method, shape, given)):
        if hasattr(method, "skips") and method.skips(shape, given, settings):
            continue
        try:
            if hasattr(method, "check"):
                method.check(shape, **settings)
            kept.append(settings)
        except InputError as error:
            reasons.append(str(error))
    if not kept:
        raise InputError(reasons[0])
    return kept, reasons


def within(values: Iterable[float], low: int, high: int) -> list[int]:
    """The values rounded, clipped to a range and without repeats."""
    return list(dict.fromkeys(max(min(round(value), high), min(low, high)) for value in values))


def dimension_ladder(largest: int) -> list[int]:
    """Dimensions to try up to `largest`, which comes first."""
    steps = [300, 200, 150, 100, 75, 50, 40, 30, 20, 15, 10, 7, 5, 3, 2]
    return within([largest, *steps], 1, largest)


def check_at_most(setting: str, value: int, most: int, reason: str) -> None:
    if value > most:
        raise InputError(
            f"{setting}={value} is too large for {reason}. Use {setting} of at most {most}."
        )


def check_dimension(shape: Shape, n_components: int, pca: float | None = None) -> None:
    if n_components > shape.rank:
        raise InputError(
            f"n_components={n_components} is too large: n_samples={shape.n_samples} with "
            f"n_features={shape.n_features} vary in at most {shape.rank} directions. "
            f"Use n_components of at most {shape.rank}."
        )
    if isinstance(pca, int) and n_components > pca:
        raise InputError(
            f"n_components={n_components} is more than pca={pca} leaves. "
            f"Use n_components of at most {pca}, or a larger pca."
        )


def graph_grid(shape: Shape, given: Grid) -> Grid:
    """Fill in `pca`, `n_neighbors` and `n_components`, each around those that are given.

    The constraint of these methods whitens whatever PCA keeps, noise included. So PCA keeps at
    most one direction for two samples, unless `n_components` needs more.
    """
    dimensions = given.get("n_components", [])
    room = min(shape.rank, LARGEST_DEFAULT_PCA, max(shape.n_samples // 2, 3))
    default_pca = [room * share for share in (2 / 3, 1)] if room > 12 else [room]
    if dimensions:
        least = 1.2 * max(dimensions) + 1
        default_pca = [max(size, least) for size in default_pca]
    default_sizes = within(default_pca, 1, shape.rank)
    sizes = [
        size
        for pca in given.get("pca", ["auto"])
        for size in (default_sizes if pca == "auto" else [pca])
    ]
    span = min(shape.rank, max(size if isinstance(size, int) else room for size in sizes))

    if dimensions:
        low, high = min(dimensions), max(dimensions)
        default_patches = [1.5 * high + 9, (low + high) / 2 + 5, 2 * high + 16]
    else:
        default_patches = (
            [min(span, LARGEST_DEFAULT_PATCH)] if span > 20 else [span + 9, span + 2, 30]
        )
    half = max(shape.n_samples // 2, min(dimensions, default=1) + 2)
    if min(default_patches) > half:  # an inner fold may train on only half of the samples
        default_patches.append(half)
    patches = given.get("n_neighbors") or within(default_patches, 3, shape.n_samples - 1)

    top = max(1, min(span - 1, max(patches) - 2))
    shares = (1 / 2, 1 / 8, 1 / 4, 2 / 3, 5 / 6, 1)
    dimensions = dimensions or within([top * share for share in shares], 2, top)
    return {"pca": list(dict.fromkeys(sizes)), "n_neighbors": patches, "n_components": dimensions}


def check_rank(training: Training, n_components: int) -> None:
    """Refuse more components than the PCA step has left."""
    rank = training.samples.shape[1]
    if n_components > rank:
        raise InputError(
            f"n_components={n_components} is more than the {rank} directions in which the "
            f"training samples vary after the PCA step. Use n_components of at most {rank}, "
            "or a larger pca."
        )
