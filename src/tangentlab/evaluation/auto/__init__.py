"""`auto`: which methods compete under which recipes, and in which order of preference.

Each kind of data has its `Lineup` in the module of its name. The lists rest on inner-fold scores.
"""

from collections.abc import Iterator
from importlib import import_module
from types import ModuleType

from tangentlab.catalogue.values import Grid
from tangentlab.data.kinds import Kind
from tangentlab.fitting import Shape

KERNEL_SAMPLES = 4000  # past this, a dense kernel takes minutes for each fold
SCATTER_SIDE = 6000

Contenders = Iterator[tuple[str, Grid]]


def lineup(kind: Kind) -> ModuleType:
    return import_module(f"{__name__}.{kind.name}")


def by_likeness(shape: Shape) -> Contenders:
    """The methods that compare a sample with the training samples as they are."""
    yield "ndane", {"n_neighbors": ["auto"], "degree": [1], "reconstruct_training": [False]}
    if shape.n_samples <= KERNEL_SAMPLES:
        yield "crc", {"ridge": [0.01]}
    yield "baseline", {}
