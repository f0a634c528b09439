"""Samples for a trained model, in whatever form they are handed over."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np

from tangentlab.catalogue.values import COUNT, POSITIVE
from tangentlab.config.source import READING, Source
from tangentlab.data.dataset import Dataset, Index, numbered, require_finite
from tangentlab.data.formats import format_of
from tangentlab.data.kinds import Kind
from tangentlab.data.kinds.signals import Signals
from tangentlab.data.kinds.table import Table
from tangentlab.data.read import as_declared, read_dataset
from tangentlab.data.read.images.flattened import in_training_order
from tangentlab.data.read.images.samples import decoded
from tangentlab.data.read.members import is_archive, loose
from tangentlab.errors import InputError, first_few, located


def new_samples(given: Any, like: Kind, reading: Mapping[str, Any]) -> list[Dataset]:
    """The samples in the training data's layout, in as many parts as they came in."""
    source = _source(reading)

    def conformed(new: Dataset, is_file: bool = True) -> Dataset:
        if not isinstance(like, Table):  # a table may fill gaps, and checks what is left
            require_finite(new)
        new = in_training_order(new, like, source.column_major, is_file)
        return Dataset(like.conform(as_declared(new, source)), new.index, like)

    if not (named := _paths(given)):
        if source.eyes:
            raise InputError("`eyes` finds images by their files' names. Give paths.")
        return [conformed(_in_memory(given, like, source), is_file=False)]
    parts = []
    for are_images, group in groupby(named, _is_image_file):
        paths = list(group)
        if are_images:
            new = decoded(loose(paths), Index([str(path) for path in paths]), source, like)
            with located(paths[0]):
                parts.append(conformed(new))
            continue
        for path in paths:
            new = read_dataset(replace(source, path=[str(path)]), like)
            if len(named) > 1:
                ids = [f"{path}/{name}" for name in new.index.ids]
                new = replace(new, index=replace(new.index, ids=ids))
            with located(path):
                parts.append(conformed(new))
    return parts


def new_windows(given: Any, like: Signals, reading: Mapping[str, Any]) -> Iterator[Dataset]:
    """The windows of recordings, which are read only as they are asked for."""
    from tangentlab.data.read.signals import new

    source = _source(reading)
    if paths := _paths(given):
        return new.from_files(paths, source, like)
    if like.columns and hasattr(given, "columns"):
        return new.from_stack(_in_memory(given, like, source), source, like)
    if isinstance(given, list | tuple) and given and np.ndim(given[0]):
        return new.from_arrays(list(map(_numbers, given)), source, like)
    return new.from_array(_numbers(given), source, like)


def _source(reading: Mapping[str, Any]) -> Source:
    if unknown := [key for key in reading if key not in READING]:
        raise InputError(
            f"{first_few(unknown)} is not a key for reading. Use {', '.join(READING)}."
        )
    for key, check in ("hop", COUNT), ("rate", POSITIVE):
        with located(key):
            reading = {**reading, key: check(reading[key])} if key in reading else reading
    return Source(**reading)


def _paths(given: Any) -> list[Path]:
    given = [given] if isinstance(given, str | os.PathLike) else given
    named = isinstance(given, list | tuple) and given and isinstance(given[0], str | os.PathLike)
    return list(map(Path, given)) if named else []


def _is_image_file(path: Path) -> bool:
    with located(path):
        return (
            os.access(path, os.R_OK)
            and path.is_file()
            and not is_archive(path)
            and format_of(path) == "images"
        )


def _in_memory(given: Any, like: Kind, source: Source) -> Dataset:
    from tangentlab.data.read.matrices.samples import from_values

    if hasattr(given, "to_frame") and not hasattr(given, "columns") and like.columns:
        given = given.to_frame().T
    if like.columns and (
        hasattr(given, "columns") or (isinstance(like, Table) and like.categories)
    ):
        from tangentlab.data.read.tables.new import for_model
        from tangentlab.data.read.tables.sheet import in_memory

        return for_model(in_memory(given), replace(source, id="none"), like)
    if isinstance(given, list | tuple) and given and np.ndim(given[0]) > 1:
        return from_values(given, Index(numbered(len(given))), False, like)
    values = _numbers(given.toarray() if hasattr(given, "toarray") else given)
    one_grey = values.shape == like.image and values.shape[1] != like.n_values
    one_colour = values.ndim == 3 and like.image and values.shape[2] in {3, 4} - {like.image[1]}
    if values.ndim == 1 or one_grey or one_colour:
        values = values[None]
    return from_values(values, Index(numbered(len(values))), bool(source.column_major), like)


def _numbers(given: Any) -> np.ndarray:
    try:
        values = np.asarray(given)
        values = values if values.dtype.kind in "biufc" else values.astype(float)
    except (TypeError, ValueError) as error:
        raise InputError(f"the samples are not all numbers ({error}). Give numbers only.") from None
    if not values.ndim or not values.size or values.dtype.kind == "c":
        raise InputError("there are no samples of real numbers here. Give at least one.")
    return values
