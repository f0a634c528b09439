"""The file that `ingest` writes."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import h5py
import numpy as np

from tangentlab.data.dataset import Dataset, Index, Samples
from tangentlab.data.kinds import Kind
from tangentlab.errors import InputError
from tangentlab.model import hdf5


def write_dataset(file: h5py.File, dataset: Dataset, sha256: str) -> None:
    file.attrs["sha256"] = sha256
    hdf5.put_json(file, "index", vars(dataset.index))
    hdf5.put_json(file, "kind", dataset.kind.to_json())
    if isinstance(dataset.samples, list):
        file["sizes"] = [sample.shape for sample in dataset.samples]
        file["samples"] = np.concatenate([sample.ravel() for sample in dataset.samples])
    else:
        file["samples"] = dataset.samples


class StoredDataset:
    """Its samples are read only as they are asked for."""

    def __init__(self, path: Path) -> None:
        self._file = hdf5.read(path)
        self.index = Index(**hdf5.get_json(self._file, "index"))
        self.kind = Kind.from_json(hdf5.get_json(self._file, "kind"))
        self.sha256: str = self._file.attrs["sha256"]

    def samples(self, rows: slice = slice(None)) -> Samples:
        values = self._file["samples"]
        if "sizes" not in self._file:
            return values[rows]
        sizes = self._file["sizes"][()]
        ends = np.cumsum(sizes.prod(axis=1))
        places = zip(sizes[rows], ends[rows], strict=True)
        return [values[end - size.prod() : end].reshape(size) for size, end in places]

    def like(self, other: "StoredDataset", rows: slice = slice(None)) -> Samples:
        """The samples in the layout of another data set."""
        samples = self.samples(rows)
        return (
            samples
            if other is self
            else other.kind.conform(Dataset(samples, self.index, self.kind))
        )


def joint_index(datasets: Sequence[StoredDataset]) -> Index:
    """An experiment's samples: its data set's, then those of the data set that it is tested on."""
    own, *others = (dataset.index for dataset in datasets)
    if not others:
        return own
    (test,) = others
    if (own.labels is None) != (test.labels is None):
        raise InputError("only one of the two data sets has labels. Give labels for both.")
    ids = [f"train/{name}" for name in own.ids] if set(own.ids) & set(test.ids) else own.ids
    # Where only one of them has groups, each sample of the other is its own.
    groups = own.groups or [f"train {name}" for name in own.ids]
    groups = groups + (test.groups or [f"test {name}" for name in test.ids])
    return replace(
        own,
        ids=ids + test.ids,
        labels=own.labels and own.labels + (test.labels or []),
        groups=groups if own.groups or test.groups else None,
        extra={key: own.extra[key] + test.extra[key] for key in own.extra if key in test.extra},
    )
