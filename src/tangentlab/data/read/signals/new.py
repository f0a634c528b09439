"""New recordings for a trained model, cut into its windows a stretch at a time."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np

from tangentlab.config.source import Source
from tangentlab.data.dataset import Dataset, Index, numbered, require_finite
from tangentlab.data.kinds.signals import START, Signals
from tangentlab.data.read import read_dataset
from tangentlab.data.read.labelling import listed
from tangentlab.data.read.members import is_archive, members
from tangentlab.data.read.signals.channels import as_numbers, picked
from tangentlab.data.read.signals.files import (
    ManySamplesError,
    Piece,
    by_channel,
    is_stack,
    numbered_tracks,
    on_disk,
    pieces,
)
from tangentlab.data.read.signals.windows import stacked, window_name, windows_of
from tangentlab.errors import InputError, located
from tangentlab.progress import with_bar

Windows = Iterator[Dataset]


def from_files(paths: list[Path], source: Source, like: Signals) -> Windows:
    for path in paths:
        within = f"{path}/" if len(paths) > 1 else ""
        with located(path):
            if not os.access(path, os.R_OK):
                raise InputError("cannot read it. Check the path.")
            if path.is_dir() or is_archive(path):
                yield from _from_folder(path, within, source, like)
                continue
            try:
                yield from _cut(str(path), pieces(path, source, like), source, like)
                continue
            except ManySamplesError:
                pass
        stack = read_dataset(replace(source, path=[str(path)]), like)
        with located(path):
            names = [within + name for name in stack.index.ids]
            yield from from_stack(replace(stack, index=Index(names)), source, like)


def from_arrays(given: list[np.ndarray], source: Source, like: Signals) -> Windows:
    """Each array is one recording."""
    for name, values in zip(numbered(len(given)), given, strict=True):
        yield from _cut(name, [Piece(numbered_tracks(by_channel(values)))], source, like)


def from_array(values: np.ndarray, source: Source, like: Signals) -> Windows:
    """One recording, or a stack of them along the first axis."""
    if not is_stack(values.shape, like):
        return from_arrays([values], source, like)
    return from_stack(stacked(values, Index(numbered(len(values)))), source, like)


def _from_folder(path: Path, within: str, source: Source, like: Signals) -> Windows:
    with members(path) as files:
        names, openers = listed(files, source).ids, dict(files)
        for name in with_bar(names, len(names), "recordings"):
            with located(name), on_disk(name, openers[name], is_archive(path)) as file:
                yield from _cut(within + name, pieces(file, source), source, like)


def from_stack(stack: Dataset, source: Source, like: Signals) -> Windows:
    require_finite(stack)
    names, shape = stack.index.ids, stack.kind.shape
    if shape[-1] > like.window and stack.kind.n_values != like.n_values:
        for name, values in zip(names, stack.samples, strict=True):
            yield from _cut(name, [Piece(numbered_tracks(np.atleast_2d(values)))], source, like)
    else:
        windows = as_numbers(np.asarray(like.conform(stack)))
        yield Dataset(windows, Index(names, groups=names, extra={START: [0] * len(names)}), like)


def _cut(name: str, parts: Iterable[Piece], source: Source, like: Signals) -> Windows:
    parts = iter(parts)
    first = next(parts, Piece({}))
    variables = source.variables or _variables(first, like)
    hop, waiting = source.hop or like.window, np.zeros((like.channels, 0), np.float32)
    seen = start = 0  # points read, and where the next window starts
    for piece in chain([first], parts):
        channels = picked(piece, variables, seen)
        like.check(len(channels), source.rate or piece.rate)
        seen += channels.shape[1]
        waiting = np.hstack([waiting, channels])
        waiting = waiting[:, max(0, waiting.shape[1] - (seen - start)) :]
        if waiting.shape[1] >= like.window:
            windows = windows_of(waiting, like.window, hop)
            starts = [start + hop * number for number in range(len(windows))]
            ids = [window_name(name, each) for each in starts]
            start += hop * len(windows)
            yield Dataset(
                windows, Index(ids, groups=[name] * len(ids), extra={START: starts}), like
            )
    if not start:
        raise InputError(
            f"this recording has {seen} points, and the model's window has {like.window}. "
            "Give a longer one."
        )


def _variables(piece: Piece, like: Signals) -> list[str]:
    """The training data's, unless this file leaves no choice or names its tracks in another way."""
    alike = all(map(str.isdecimal, piece.tracks)) == all(map(str.isdecimal, like.variables))
    return like.variables if alike and len(piece.tracks) > 1 else []
