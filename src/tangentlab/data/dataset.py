"""Samples as they were read, with their names and labels."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tangentlab.data.kinds import Kind
from tangentlab.errors import InputError, first_few
from tangentlab.numerics import Ints

Samples = NDArray[Any] | list[NDArray[Any]]

PARTS = {
    *("train", "training", "val", "valid", "validation", "dev"),
    *("test", "testing", "publictest", "privatetest", "holdout"),
}
# Among words, only these are gaps: "none", "-" and "Na" name classes.
NO_LABEL = {"", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "?"}


@dataclass(frozen=True)
class Index:
    """The samples' names, and what is known about each.

    labels: "" for a sample that has none.
    extra: other values per sample, by name: a table's split column, a colour for plots.
    notes: what the reader skipped or decided.
    found: the keys of a `datasets` entry that it worked out by itself, for `init` to write down.
    faceless: the names of photographs that were left out, since no face was found in them.
    """

    ids: list[str]
    labels: list[str] | None = None
    groups: list[str] | None = None
    extra: dict[str, list[Any]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    found: dict[str, Any] = field(default_factory=dict)
    faceless: list[str] = field(default_factory=list)

    def encoded_labels(self) -> tuple[list[str], Ints]:
        """The classes, and each sample's number among them or −1. With no labels, there is one."""
        classes, numbers = encode(self.labels or [""] * len(self))
        blank = bool(self.labels) and classes[0] == ""  # the empty name sorts first
        return classes[blank:], numbers - blank

    def noting(self, *notes: str) -> "Index":
        return replace(self, notes=[*self.notes, *notes])

    def __len__(self) -> int:
        return len(self.ids)

    def take(self, rows: Sequence[int] | Ints) -> "Index":
        def pick(values: list[Any]) -> list[Any]:
            return [values[row] for row in rows]

        return replace(
            self,
            ids=pick(self.ids),
            labels=self.labels and pick(self.labels),
            groups=self.groups and pick(self.groups),
            extra={name: pick(values) for name, values in self.extra.items()},
        )


@dataclass(frozen=True)
class Dataset:
    """samples: (n, n_features), or (n, height, width), or a list of images of mixed sizes."""

    samples: Samples
    index: Index
    kind: Kind

    def take(self, rows: Sequence[int] | Ints) -> "Dataset":
        whole, rows = self.samples, np.asarray(rows, dtype=np.intp)
        samples = [whole[row] for row in rows] if isinstance(whole, list) else whole[rows]
        return Dataset(samples, self.index.take(rows), self.kind)


def require_distinct(ids: Sequence[str]) -> None:
    if len(set(ids)) < len(ids):
        repeated = [name for name, count in Counter(ids).items() if count > 1]
        raise InputError(
            f"several samples are named {first_few(repeated)}. Give each its own name. If these "
            "name a recording or a patient, give that column as `group`; `id: none` numbers them."
        )


def require_finite(dataset: Dataset) -> None:
    samples = dataset.samples
    if not isinstance(samples, list) and (samples.dtype.kind != "f" or np.isfinite(samples).all()):
        return
    fills = "missing" in dataset.kind.needs()
    for row, sample in enumerate(samples):
        for place in np.argwhere(np.isinf(sample) if fills else ~np.isfinite(sample))[:1]:
            columns = dataset.kind.columns
            where = (
                f"row {row + 1}, column {repr(columns[place[0]]) if columns else place[0] + 1}"
                if sample.ndim == 1
                else f"image {dataset.index.ids[row]!r}, row {place[0] + 1}, column {place[1] + 1}"
            )
            raise InputError(
                f"{where} is {sample[tuple(place)]}. Fill in a number, or remove the sample."
            )


def text(value: Any) -> str:
    """A label or a name, the same from any format: 3.0 is "3", and a missing one is empty."""
    if isinstance(value, float):
        return "" if np.isnan(value) else str(int(value) if value.is_integer() else value)
    if isinstance(value, bytes):
        value = value.decode(errors="backslashreplace")
    return (
        ""
        if value is None
        else unicodedata.normalize("NFC", str(value)).replace("\xa0", " ").strip()
    )


def numbered(count: int) -> list[str]:
    """Names for samples that have none: their positions, from 1."""
    return [str(number) for number in range(1, count + 1)]


def encode(names: Sequence[str]) -> tuple[list[str], Ints]:
    """The distinct names in natural order, and the position of each of `names` among them."""
    from natsort import natsorted

    distinct = natsorted(sorted(set(names)))
    position = {name: number for number, name in enumerate(distinct)}
    return distinct, np.fromiter(map(position.get, names), np.intp, len(names))
