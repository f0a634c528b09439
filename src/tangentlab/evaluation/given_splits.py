"""Splits that come with the data: in files, or in a column."""

from pathlib import Path

import numpy as np

from tangentlab.data.dataset import PARTS, Index
from tangentlab.errors import InputError, first_few
from tangentlab.numerics import Ints

Part = tuple[Ints, Ints]


def split_by_column(index: Index, column: str) -> Part:
    """Samples that are marked for validation are tested too."""
    if column not in index.extra:
        raise InputError(
            f"the data set has no column {column!r} that holds train and test. "
            "Name one that does, and write either word in every row."
        )
    sides = [str(side).strip().lower() for side in index.extra[column]]
    if others := sorted(set(sides) - PARTS):
        raise InputError(
            f"column {column!r} holds {first_few(others)}. Write train or test in every row."
        )
    trains = np.array([side.startswith("train") for side in sides])
    return np.flatnonzero(trains), np.flatnonzero(~trains)


def read_split(path: Path, n_samples: int) -> Part:
    """A MATLAB file with `trainIdx` and `testIdx`, which count from 1."""
    from pymatreader import read_mat

    try:
        variables = read_mat(path, variable_names=["trainIdx", "testIdx"])
        train, test = (np.ravel(variables[name]).astype(float) for name in ("trainIdx", "testIdx"))
    except Exception as error:
        raise InputError(
            f"{path} is not a MATLAB file with trainIdx and testIdx ({error}). Replace it."
        ) from None
    both = np.concatenate([train, test])
    if not np.isin(both, np.arange(1, n_samples + 1)).all():
        raise InputError(
            f"{path} has indices outside 1 to {n_samples}. "
            "Use the split files of this data set, counting from 1."
        )
    if len(np.unique(both)) < len(both):
        raise InputError(f"{path} lists a sample twice. Keep each in trainIdx or in testIdx alone.")
    return train.astype(np.intp) - 1, test.astype(np.intp) - 1
