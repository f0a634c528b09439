"""The file that `ingest` writes."""

from collections.abc import Sequence
from functools import reduce
from pathlib import Path

import h5py
import numpy as np

from tangentlab.data.dataset import Dataset, Index, Samples
from tangentlab.data.kinds import Kind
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
    return reduce(Index.followed_by, (dataset.index for dataset in datasets))
