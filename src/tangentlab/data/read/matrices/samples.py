"""A matrix file: which variable holds the samples, which the labels, and which way round."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tangentlab.config.source import Source
from tangentlab.data.dataset import Dataset, Index, numbered
from tangentlab.data.formats import sibling_labels
from tangentlab.data.kinds import Kind
from tangentlab.data.kinds.table import Table
from tangentlab.data.read.matrices.labels import (
    IDS,
    LABELS,
    group_name,
    is_map,
    is_one_hot,
    is_split,
    label_column_hint,
    labels_array,
    labels_name,
    texts,
)
from tangentlab.data.read.matrices.variables import (
    Variables,
    called,
    described,
    known,
    matching,
    read_variables,
)
from tangentlab.data.read.selection import selected
from tangentlab.errors import InputError, first_few

SAMPLES = re.compile(r"x|fea|data|features?|samples|images?|faces", re.I)
LONGEST_IMAGE = 12  # times its width: beyond that, an array is the channels of a signal
SHORTEST_WINDOW = 64  # fewer values in one channel are features


def read(source: Source, like: Kind | None) -> Dataset:
    variables, matlab = read_variables(source.place), source.place.suffix.lower() == ".mat"
    column_major = matlab if source.column_major is None else source.column_major
    names, index = _samples_names(variables, source, like), Index([])
    values = _as_channels([variables.pop(name) for name in names], names)
    if variables:
        index.found["variable"] = names if names[1:] else names[0]
        index.notes.append(f"The samples are {first_few(names)}.")
    one_image = like and values.shape == like.image and len(values) > 1
    if one_image or (values.ndim == 1 and values.dtype != object):
        values = values[None]
    splits = [split for split, words in variables.items() if is_split(words)]
    index.extra.update({split: texts(variables.pop(split)) for split in splits})

    values, given = (values, None) if like else _labels(values, variables, source, index)
    if (bands := _axis_of_bands(values, given, like)) is not None:
        return selected(_pixels(values, given, bands, index), source)
    labels = None if given is None else texts(given)
    if _along_last_axis(values, source, matlab, labels, like, index):
        values = np.moveaxis(values, -1, 0)
    for what, each in {"labels": labels, **index.extra}.items():
        _check_count(what, each, values)
    index = _with_names_and_groups(replace(index, labels=labels), values, variables, source, like)
    return selected(from_stack(values, index, source, like, column_major), source)


def from_stack(
    values: Any, index: Index, source: Source, like: Kind | None = None, column_major: bool = False
) -> Dataset:
    """As `from_values`, but thin samples are windows of a signal, or rows."""
    deep = getattr(values, "ndim", 0) > 2
    if deep and _are_windows(values, source, like):
        from tangentlab.data.read.signals.windows import stacked

        return stacked(values, index, column_major)
    if deep and _are_rows(values, source, like):
        index = index.noting(f"Samples of shape {values.shape[1:]} are read as rows, not images.")
        values = values.reshape(len(values), -1, order="F" if column_major else "C")
    return from_values(values, index, column_major, like)


def from_values(values: Any, index: Index, column_major: bool, like: Kind | None) -> Dataset:
    """values: rows, or images, along the first axis; or a list of images."""
    rank = getattr(values, "ndim", None)
    if rank == 2:
        kind = Table(values.shape[1], column_major=column_major)
        return Dataset(values.astype(np.uint8) if values.dtype == bool else values, index, kind)
    from tangentlab.data.read.images.gathering import from_arrays

    if rank == 4 and values.shape[1] in (1, 3) and values.shape[3] not in (1, 3, 4):
        values = np.moveaxis(values, 1, 3)
    return from_arrays(values, index, like, column_major)


def labels_in_file(path: Path, source: Source, counts: set[int]) -> list[str]:
    """Labels in the order of the samples, of which there are one of `counts`."""
    return texts(labels_array(path, source, tuple(counts)))


def _holds_samples(values: NDArray[Any]) -> bool:
    if values.dtype == object:
        return values.size > 0 and values.ndim == 1 and all(np.ndim(v) > 1 for v in values)
    return values.dtype.kind in "biuf" and values.size > 0


def _samples_names(variables: Variables, source: Source, like: Kind | None) -> list[str]:
    usable = {name: values for name, values in variables.items() if _holds_samples(values)}
    if source.variable:
        return matching(source.variables, usable)
    found = {
        name: values
        for name, values in usable.items()
        if values.dtype == object
        or sum(side > 1 for side in values.shape) > 1
        or (like and values.size == like.n_values)
    }
    if len(found) > 1:
        maps = (n for n, v in found.items() if any(is_map(v, c.shape) for c in found.values()))
        labels = {source.labels, *called(LABELS, found), *maps}
        found = {n: v for n, v in found.items() if n not in labels and not is_one_hot(v)} or found
    names = called(SAMPLES, found) or list(found)
    if len(names) == 1:
        return names
    if not names:
        raise InputError(
            f"it holds no matrix of real numbers. Its variables are: {described(variables)}."
        )
    raise InputError(
        f"several variables could be the samples: {described(found)}. Name one with `variable`."
    )


def _labels(
    values: NDArray[Any], variables: Variables, source: Source, index: Index
) -> tuple[NDArray[Any], NDArray[Any] | None]:
    """The samples, less any column of labels, and the labels. `index` is told where they were."""
    given = str(source.labels or source.label or sibling_labels(source.place) or "")
    if given == "none" or source.label_pattern:
        return values, None
    if given not in variables and Path(given).is_file():
        index.notes.append(f"The labels are from {Path(given).name}.")
        return values, labels_array(Path(given), source, values.shape)
    if given not in variables and given.isdecimal() and values.ndim == 2:
        axis, at = int(source.samples_in != "columns"), int(given) - 1
        if not 0 <= at < values.shape[axis]:
            raise InputError(f"label: there is no column {given}. Give 1 to {values.shape[axis]}.")
        index.notes.append(f"The labels are column {given}.")
        return np.delete(values, at, axis), values.take(at, axis)
    if given:
        return values, variables.pop(known(given, variables, "labels"))
    free = {n: v for n, v in variables.items() if n not in (source.group, source.id)}
    name = labels_name({n: v for n, v in free.items() if n not in called(IDS, free)}, values.shape)
    if name is None:
        index.notes.append(f"Found no labels; `labels` names some.{label_column_hint(values)}")
        return values, None
    index.found["labels"] = name
    index.notes.append(f"The labels are {name!r}.")
    return values, variables.pop(name)


def _with_names_and_groups(
    index: Index, values: NDArray[Any], variables: Variables, source: Source, like: Kind | None
) -> Index:
    def column(key: str, name: str | None) -> list[str] | None:
        if name is None or name == "none":
            return None
        each = texts(variables[known(name, variables, key)])
        _check_count(key, each, values)
        if "" in each:
            raise InputError(
                f"sample {each.index('') + 1} has no value in {name!r}. "
                f"Give it one, or give `{key}: none`."
            )
        return each

    group, count = source.group, len(values)
    is_open = not (group or source.group_pattern or like)
    if is_open and (group := group_name(variables, count, index.labels)):
        index.found["group"] = group
        index.notes.append(f"The groups are {group!r}; `group: none` says otherwise.")
    names = source.id or next(
        (n for n in called(IDS, variables) if variables[n].size == count), None
    )
    return replace(index, ids=column("id", names) or numbered(count), groups=column("group", group))


def _check_count(what: str, each: list[Any] | None, values: NDArray[Any]) -> None:
    if each is not None and len(each) != len(values):
        raise InputError(
            f"the samples have the shape {values.shape}, and {what} has {len(each)} values. "
            "Give one for each sample."
        )


def _as_channels(arrays: list[NDArray[Any]], names: list[str]) -> NDArray[Any]:
    if len(arrays) == 1:
        return arrays[0]
    if len({array.shape for array in arrays}) > 1 or arrays[0].ndim > 2:
        raise InputError(
            f"variable: {first_few(names)} are not channels of one shape. Name one of them."
        )
    return np.stack([np.atleast_2d(array) for array in arrays], axis=1)


def _is_thin(values: NDArray[Any]) -> bool:
    sides = [side for side in values.shape[1:] if side > 1]
    return len(sides) < 2 or (len(sides) == 2 and max(sides) > LONGEST_IMAGE * min(sides))


def _are_windows(values: NDArray[Any], source: Source, like: Kind | None) -> bool:
    if like or source.kind or source.means_signals:
        return like.name == "signals" if like else source.means_signals
    return not source.image_shape and _is_thin(values) and max(values.shape[1:]) >= SHORTEST_WINDOW


def _are_rows(values: NDArray[Any], source: Source, like: Kind | None) -> bool:
    if source.kind:
        return source.kind != "images"
    return _is_thin(values) and not (like and like.image)


def _axis_of_bands(
    values: NDArray[Any], labels: NDArray[Any] | None, like: Kind | None
) -> int | None:
    """Where the values are a hyperspectral cube, as its map or a model of spectra shows."""
    if labels is not None and is_map(labels, values.shape):
        return 2 if labels.shape == values.shape[:2] else 0
    if not isinstance(like, Table) or values.ndim != 3:
        return None
    if any(values.size == values.shape[axis] * like.n_values for axis in (2, 0)):
        return None
    return next((axis for axis in (2, 0) if values.shape[axis] == like.n_values), None)


def _pixels(cube: NDArray[Any], labels: NDArray[Any] | None, bands: int, index: Index) -> Dataset:
    """Each pixel's spectrum is a sample. A map marks with 0 the pixels that have no label."""
    cube = np.moveaxis(cube, bands, 2)
    height, width, n_bands = cube.shape
    ids = [f"r{row + 1}c{column + 1}" for row in range(height) for column in range(width)]
    index = replace(index, ids=ids, extra={}).noting(
        f"The samples are the pixels of a {height}x{width} cube. 0 in its map means no label."
    )
    if labels is not None:
        index = replace(index, labels=["" if t == "0" else t for t in texts(labels.ravel())])
    return Dataset(cube.reshape(-1, n_bands), index, Table(n_bands))


def _along_last_axis(
    values: NDArray[Any],
    source: Source,
    matlab: bool,
    labels: list[str] | None,
    like: Kind | None,
    index: Index,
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
        index.found.update({"samples_in": "columns"} if last else {})
        return last
    if first and matlab:
        raise InputError(
            f"in an array of shape {values.shape}, the samples could lie along either end. "
            "Give `samples_in: rows` for the first axis, or `samples_in: columns` for the last."
        )
    last = matlab and values.ndim > 2 and values.shape[1] != values.shape[2]
    if matlab or first:
        axis = "last" if last else "first"
        index.found["samples_in"] = "columns" if last else "rows"
        index.notes.append(f"Samples are taken along the {axis} axis; `samples_in` changes that.")
    return last
