"""The file that `split` writes."""

from pathlib import Path

import h5py
import numpy as np

from tangentlab.config.split import FINAL
from tangentlab.evaluation.splits import Split, Splitter
from tangentlab.model import hdf5
from tangentlab.numerics import Ints


def write_splits(
    file: h5py.File, splitter: Splitter, splits: list[Split], final: Split, identities: Ints
) -> None:
    file.attrs["count"] = len(splits)
    file["identities"] = identities
    sizes = {n: (len(s.train), len(s.unlabelled)) for n, s in enumerate(splits)}
    file.attrs["smallest"] = str(min(sizes, key=sizes.__getitem__, default=FINAL))
    hdf5.put_json(file, "classes", splitter.classes)
    if splitter.index.labels:
        file["labels"] = splitter.labels
    for name, split in [*enumerate(splits), (FINAL, final)]:
        for part, rows in vars(split).items():
            file[f"splits/{name}/{part}"] = np.asarray(rows, np.int32)


class StoredSplits:
    """smallest: in its training part, whose size sets the grid, so that all have the same."""

    def __init__(self, path: Path) -> None:
        self._file = file = hdf5.read(path)
        self.count = int(file.attrs["count"])
        self.smallest = self[file.attrs["smallest"]]
        self.identities: Ints = file["identities"][()]
        self.classes: list[str] = hdf5.get_json(file, "classes")
        self.labels: Ints | None = file["labels"][()] if "labels" in file else None

    def __getitem__(self, name: int | str) -> Split:
        stored = self._file[f"splits/{name}"].items()
        parts = {part: rows[()].astype(np.intp) for part, rows in stored}
        return Split(thorough=bool(parts.pop("thorough")), **parts)

    def numbered(self) -> list[Split]:
        return [self[number] for number in range(self.count)]
