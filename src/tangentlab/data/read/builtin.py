"""Data sets that scikit-learn ships or generates, and that so need no download."""

from sklearn import datasets

from tangentlab.config.source import Source
from tangentlab.data.dataset import Dataset, Index, numbered
from tangentlab.data.kinds.images import Images
from tangentlab.data.kinds.table import Table
from tangentlab.data.read.selection import selected

SURFACES = ("swiss_roll", "s_curve")


def read_builtin(source: Source) -> Dataset:
    if source.builtin in SURFACES:
        return selected(_surface(source), source)
    bunch = getattr(datasets, f"load_{source.builtin}")()
    index = Index(numbered(len(bunch.target)), [str(bunch.target_names[t]) for t in bunch.target])
    if "images" in bunch:
        return selected(Dataset(bunch.images, index, Images(*bunch.images.shape[1:])), source)
    columns = [str(name) for name in bunch.feature_names]
    return selected(Dataset(bunch.data, index, Table(len(columns), columns=columns)), source)


def _surface(source: Source) -> Dataset:
    """Unlabelled points, each with its position along the surface as a colour for plots."""
    make = getattr(datasets, f"make_{source.builtin}")
    points, position = make(source.n_samples or 2000, random_state=source.seed or 0)
    index = Index(numbered(len(points)), extra={"colour": position.tolist()})
    return Dataset(points, index, Table(3, columns=["x", "y", "z"]))
