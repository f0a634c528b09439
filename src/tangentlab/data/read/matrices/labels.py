"""What a matrix file says about each sample: its label, its group, its name and its part."""

import re
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tangentlab.config.source import Source
from tangentlab.data.dataset import PARTS, text
from tangentlab.data.formats import format_of
from tangentlab.data.read import names as usual_names
from tangentlab.data.read.matrices.variables import Variables, called, described, read_variables
from tangentlab.errors import InputError, first_few, located

ANY_ID = r"s?([_ ]?(ids?|idx|no|num|number))?"
LABELS = re.compile(r"y|gnd|(.*_)?gt|labels?|targets?|class|classes", re.I)
IDS = re.compile(r"ids?", re.I)
PEOPLE = re.compile(rf"({usual_names.PEOPLE}){ANY_ID}", re.I)
# An earlier pattern goes before a later one.
GROUPS = (
    re.compile(rf"group{ANY_ID}", re.I),
    PEOPLE,
    re.compile(rf"({usual_names.RECORDINGS}|specimen){ANY_ID}", re.I),
)


def is_split(values: NDArray[Any]) -> bool:
    words = values.dtype.kind in "OSU" and {text(word).lower() for word in values.ravel()}
    return bool(words and words <= PARTS and any(word.startswith("train") for word in words))


def is_one_hot(values: NDArray[Any]) -> bool:
    if values.ndim != 2 or 1 in values.shape or values.dtype.kind not in "biuf":
        return False
    ones = values == 1
    rest = (ones | (values == 0)).all() or (ones | (values == -1)).all()
    return bool(rest and any((ones.sum(axis=axis) == 1).all() for axis in (0, 1)))


def is_map(values: NDArray[Any], cube: tuple[int, ...]) -> bool:
    """Whether these label the pixels of a cube, whose bands lie along its last or first axis."""
    fits = len(cube) == 3 and values.shape in (cube[:2], cube[1:]) and 1 not in values.shape
    return fits and values.dtype.kind in "biuf" and _is_whole(values) and not is_one_hot(values)


def _is_whole(values: NDArray[Any]) -> bool:
    return values.dtype.kind != "f" or not (values % 1 > 0).any()


def texts(values: NDArray[Any]) -> list[str]:
    """A vector's entries. A one-hot matrix gives the position of each 1, counted from 1."""
    if is_one_hot(values):
        values = values.argmax(axis=1 if ((values == 1).sum(axis=1) == 1).all() else 0) + 1
    if values.size != max(values.shape):
        raise InputError(
            f"labels of shape {values.shape} are neither a vector nor one-hot. Give one per sample."
        )
    # An empty cell of a MATLAB file is an empty array.
    return [text(value) if np.size(value) else "" for value in values.ravel().tolist()]


def labels_name(variables: Variables, shape: tuple[int, ...]) -> str | None:
    """shape: of the samples, which lie along its first or last axis."""
    ends = {shape[0], shape[-1]}

    def could_be(values: NDArray[Any]) -> bool:
        if is_one_hot(values):
            return bool(ends & set(values.shape))
        if values.size not in ends or values.size != max(values.shape):
            return False
        return _is_whole(values) and len(set(map(str, values.ravel().tolist()))) < values.size

    fitting = {name: values for name, values in variables.items() if could_be(values)}
    groups = {name for usual in GROUPS for name in called(usual, fitting)}
    groups -= set(called(re.compile("persons?", re.I), fitting))  # as often the one to recognise
    names = (
        called(LABELS, fitting)
        or [name for name in fitting if name not in groups]
        # A usual name that does not fit is kept, so that the mismatch is reported.
        or called(LABELS, variables)
        or called(PEOPLE, fitting)
        or [name for name, v in variables.items() if v.shape == shape[:2] and is_map(v, shape)]
    )
    if len(names) > 1:
        raise InputError(f"{first_few(names)} could each be the labels. Name one with `labels`.")
    return names[0] if names else None


def group_name(variables: Variables, count: int, labels: list[str] | None) -> str | None:
    def could_be(values: NDArray[Any]) -> bool:
        if not values.size == max(values.shape) == count:
            return False
        groups = texts(values)
        pairs = set(zip(groups, labels or groups, strict=True))
        return not (labels and len(pairs) == len(set(groups)) == len(set(labels)))

    for usual in GROUPS:
        names = [name for name in called(usual, variables) if could_be(variables[name])]
        if len(names) > 1:
            raise InputError(
                f"{first_few(names)} could each be the group. "
                "Name one with `group`, or give `group: none`."
            )
        if names:
            return names[0]
    return None


def label_column_hint(values: NDArray[Any]) -> str:
    """For rows whose last or first column holds a few whole numbers, many times each."""
    for number in (values.shape[1], 1) if values.ndim == 2 else ():
        column = values[:, number - 1]
        if _is_whole(column) and 1 < len(np.unique(column)) <= len(column) // 4:
            return f" Column {number} looks like labels; if it is, give `label: {number}`."
    return " For a hyperspectral cube, give its map." if values.ndim == 3 else ""


def labels_array(path: Path, source: Source, shape: tuple[int, ...]) -> NDArray[Any]:
    """The labels in a file of their own, for samples of this shape."""
    with located(path):
        if format_of(path) == "tables":
            from tangentlab.data.read.tables.side_tables import labels_in_order

            return np.array(labels_in_order(path, source, {shape[0], shape[-1]}))
        variables = read_variables(path)
        name = next(iter(variables)) if len(variables) == 1 else labels_name(variables, shape)
        if name is None:
            raise InputError(f"it holds no labels. Its variables are: {described(variables)}.")
        return variables[name]
