"""A matrix file: which variable holds the samples, which the labels, and which way round."""

import re
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tangentlab.config.source import Source
from tangentlab.data.dataset import PARTS, Dataset, Index, numbered, text
from tangentlab.data.formats import format_of, sibling_labels
from tangentlab.data.kinds import Kind
from tangentlab.data.kinds.images import image_set
from tangentlab.data.kinds.table import Table
from tangentlab.data.read.matrices.variables import Variables, read_variables
from tangentlab.data.read.selection import selected
from tangentlab.errors import InputError, first_few, located

SAMPLES = re.compile(r"x|fea|data|features?|samples|images?|faces", re.I)
LABELS = re.compile(r"y|gnd|gt|labels?|targets?|class|classes", re.I)
GROUPS = re.compile(r"groups?", re.I)
IDS = re.compile(r"ids?", re.I)


def read(source: Source, like: Kind | None) -> Dataset:
    path = source.place
    variables, matlab = read_variables(path), path.suffix.lower() == ".mat"
    name = _samples_name(variables, source, like)
    values, notes = variables.pop(name), [f"The samples are {name!r}."] if variables else []
    one_image = like and values.shape == like.image and len(values) > 1
    if one_image or (values.ndim == 1 and values.dtype != object):
        values = values[None]
    last = values.ndim - 1
    ends = {values.shape[0], values.shape[last]}

    def column(key: str, usual: re.Pattern[str]) -> list[str] | None:
        given = getattr(source, key)
        fitting = [n for n in _called(usual, variables) if variables[n].size in ends]
        chosen = given or next(iter(fitting), "none")
        return None if chosen == "none" else _texts(variables.pop(_known(chosen, variables, key)))

    ids, groups = column("id", IDS), column("group", GROUPS)
    splits = [name for name, values in variables.items() if _is_split(values)]
    extra = {split: _texts(variables.pop(split)) for split in splits}
    labels = None if like else _labels(path, variables, source, ends, notes)
    if _along_last_axis(values, source, matlab, labels, like, notes):
        values = np.moveaxis(values, last, 0)
    for what, each in {"labels": labels, "id": ids, "group": groups, **extra}.items():
        if each is not None and len(each) != len(values):
            raise InputError(
                f"{name!r} has the shape {values.shape}, and {what} has {len(each)} values. "
                "Give one for each sample."
            )
    index = Index(ids or numbered(len(values)), labels, groups, extra=extra, notes=notes)
    column_major = matlab if source.column_major is None else source.column_major
    return selected(from_values(values, index, column_major), source)


def from_values(values: Any, index: Index, column_major: bool = False) -> Dataset:
    """values: rows, or images, along the first axis; or a list of images."""
    rank = getattr(values, "ndim", None)
    if rank == 2:
        kind = Table(values.shape[1], column_major=column_major)
        return Dataset(values.astype(np.uint8) if values.dtype == bool else values, index, kind)
    from tangentlab.data.read.images.pixels import from_array

    if rank == 4 and values.shape[1] in (1, 3) and values.shape[3] not in (1, 3, 4):
        values = np.moveaxis(values, 1, 3)
    return image_set(
        [from_array(np.asarray(image)) for image in values], index, column_major=column_major
    )


def _is_split(values: NDArray[Any]) -> bool:
    words = values.dtype.kind in "OSU" and {text(word).lower() for word in values.ravel()}
    return bool(words and words <= PARTS and any(word.startswith("train") for word in words))


def _called(usual: re.Pattern[str], variables: Variables) -> list[str]:
    return [name for name in variables if usual.fullmatch(name.rpartition("/")[2])]


def _described(variables: Variables) -> str:
    shown = (f"{name} ({' x '.join(map(str, v.shape))})" for name, v in variables.items())
    return ", ".join(shown) or "none"


def _known(name: str, variables: Variables, key: str) -> str:
    if name not in variables:
        raise InputError(
            f"{key}: there is no variable {name!r}. Choose from: {_described(variables)}."
        )
    return name


def _holds_samples(values: NDArray[Any]) -> bool:
    if values.dtype == object:
        return values.size > 0 and values.ndim == 1 and all(np.ndim(v) > 1 for v in values)
    return values.dtype.kind in "biuf" and values.size > 0


def _samples_name(variables: Variables, source: Source, like: Kind | None) -> str:
    usable = {name: values for name, values in variables.items() if _holds_samples(values)}
    if source.variable:
        return _known(source.variable, usable, "variable")
    found = {
        name: values
        for name, values in usable.items()
        if values.dtype == object
        or sum(side > 1 for side in values.shape) > 1
        or (like and values.size == like.n_values)
    }
    if len(found) > 1:
        labels = {source.labels, *_called(LABELS, found)}
        found = {n: v for n, v in found.items() if n not in labels and not _is_one_hot(v)} or found
    names = _called(SAMPLES, found) or list(found)
    if len(names) == 1:
        return names[0]
    if not names:
        raise InputError(
            f"it holds no matrix of real numbers. Its variables are: {_described(variables)}."
        )
    raise InputError(
        f"several variables could be the samples: {_described(found)}. Name one with `variable`."
    )


def _is_one_hot(values: NDArray[Any]) -> bool:
    if values.ndim != 2 or 1 in values.shape or values.dtype.kind not in "biuf":
        return False
    ones = values == 1
    rest = (ones | (values == 0)).all() or (ones | (values == -1)).all()
    return bool(rest and any((ones.sum(axis=axis) == 1).all() for axis in (0, 1)))


def _texts(values: NDArray[Any]) -> list[str]:
    """A vector's entries. A one-hot matrix gives the position of each 1, counted from 1."""
    if _is_one_hot(values):
        values = values.argmax(axis=1 if ((values == 1).sum(axis=1) == 1).all() else 0) + 1
    if values.size != max(values.shape):
        raise InputError(
            f"labels of shape {values.shape} are neither a vector nor one-hot. Give one per sample."
        )
    texts = [text(value) for value in values.ravel().tolist()]
    if "" in texts:
        raise InputError(f"sample {texts.index('') + 1} has no label. Give it one, or remove it.")
    return texts


def _labels(
    path: Path, variables: Variables, source: Source, ends: set[int], notes: list[str]
) -> list[str] | None:
    given = source.labels or source.label or sibling_labels(path)
    if given == "none" or source.label_pattern:
        return None
    if given and given not in variables and Path(given).is_file():
        notes.append(f"The labels are from {Path(given).name}.")
        return labels_in_file(Path(given), source, ends)
    name = _known(str(given), variables, "labels") if given else _labels_name(variables, ends)
    notes.append(f"The labels are {name!r}." if name else "Found no labels; `labels` names some.")
    return _texts(variables[name]) if name else None


def _labels_name(variables: Variables, ends: set[int]) -> str | None:
    def could_be(values: NDArray[Any]) -> bool:
        if _is_one_hot(values):
            return bool(ends & set(values.shape))
        if values.size not in ends or values.size != max(values.shape):
            return False
        whole = values.dtype.kind != "f" or not (values % 1 > 0).any()
        return whole and len(set(map(str, values.ravel().tolist()))) < values.size

    fitting = [name for name, values in variables.items() if could_be(values)]
    usual = _called(LABELS, variables)
    # A usual name that does not fit is kept, so that the mismatch is reported.
    names = [name for name in usual if name in fitting] or fitting or usual
    if len(names) > 1:
        raise InputError(f"{first_few(names)} could each be the labels. Name one with `labels`.")
    return names[0] if names else None


def labels_in_file(path: Path, source: Source, counts: set[int]) -> list[str]:
    """Labels in the order of the samples, of which there are one of `counts`."""
    with located(path):
        if format_of(path) == "tables":
            from tangentlab.data.read.tables.side_tables import labels_in_order

            return labels_in_order(path, source, counts)
        variables = read_variables(path)
        name = next(iter(variables)) if len(variables) == 1 else _labels_name(variables, counts)
        if name is None:
            raise InputError(f"it holds no labels. Its variables are: {_described(variables)}.")
        return _texts(variables[name])


def _along_last_axis(
    values: NDArray[Any],
    source: Source,
    matlab: bool,
    labels: list[str] | None,
    like: Kind | None,
    notes: list[str],
) -> bool:
    if source.samples_in or values.ndim == 1:
        return source.samples_in == "columns"
    ends = values.shape[0], values.shape[-1]
    first = last = False
    if labels:
        first, last = (end == len(labels) for end in ends)
    elif like:
        first, last = (values.size == end * like.n_values for end in ends)
    if first != last:
        return last
    if first and matlab:
        raise InputError(
            f"in an array of shape {values.shape}, the samples could lie along either end. "
            "Give `samples_in: rows` for the first axis, or `samples_in: columns` for the last."
        )
    last = matlab and values.ndim > 2 and values.shape[1] != values.shape[2]
    if matlab or first:
        axis = "last" if last else "first"
        notes.append(f"Samples are taken along the {axis} axis; `samples_in` changes that.")
    return last
