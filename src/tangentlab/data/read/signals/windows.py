"""Cutting recordings into windows, so that no two parts of a split share a moment."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from statistics import median_low
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from tangentlab.config.source import Source
from tangentlab.data.dataset import Dataset, Index
from tangentlab.data.kinds.signals import RECORDING, Signals
from tangentlab.data.read.limits import check_values
from tangentlab.errors import InputError, first_few
from tangentlab.numerics import Ints

LONGEST_WINDOW, SHORT_WINDOW = 2048, 256
MOST_WINDOWS = 4000  # more take longer to compare, and add little
STRETCHES = 5


def windows_of(channels: NDArray[Any], window: int, hop: int) -> NDArray[Any]:
    """A view of (n_channels, n_points) as (n_windows, n_channels, window)."""
    return sliding_window_view(channels, window, axis=1)[:, ::hop].swapaxes(0, 1)


def window_name(recording: str, start: int) -> str:
    return f"{recording}:{start}"


def stacked(values: NDArray[Any], index: Index, column_major: bool = False) -> Dataset:
    """Ready-cut windows along the first axis. Time runs along the longest of the others."""
    windows = np.moveaxis(values, 1 + int(np.argmax(values.shape[1:])), -1)
    windows = windows.reshape(len(values), -1, windows.shape[-1])
    kind = Signals(*windows.shape[1:], ready_cut=True, column_major=column_major)
    return Dataset(windows, index, kind)


def cut(recordings: Sequence[NDArray[Any]], index: Index, source: Source, kind: Signals) -> Dataset:
    """index: of the recordings. Each is a group, unless it has a wider one."""
    lengths = [recording.shape[1] for recording in recordings]
    window, hop = source.window or _usual_window(lengths), source.hop
    if short := [name for name, n in zip(index.ids, lengths, strict=True) if n < window]:
        raise InputError(
            f"these recordings are shorter than a window of {window} points: {first_few(short)}. "
            f"Give a `window` of at most {min(lengths)}, or leave them out with `samples`."
        )
    found = {} if source.window else {"window": window}
    if not (source.window or hop) and sum(lengths) > MOST_WINDOWS * window:
        hop = found["hop"] = math.ceil(sum(lengths) / MOST_WINDOWS)
    hop = hop or window

    # The folder's name tells these recordings from those of the same names in a test set.
    whole = [f"{source.place.name}/{name}" for name in index.ids]
    lone, groups, numbers = _alone_in_class(index), list[str](), []
    for row, length in enumerate(lengths):
        count = (length - window) // hop + 1
        parts = _stretches(count, math.ceil(2 * window / hop) - 1) if row in lone else []
        group = index.groups[row] if index.groups else whole[row]
        named = [f"{group}, stretch {n}" for n, part in enumerate(parts, 1) for _ in part]
        groups += named or [group] * count
        numbers.append(np.concatenate(parts) if parts else np.arange(count))
    check_values(len(groups) * kind.channels * window, "the set of windows")
    rows = np.repeat(np.arange(len(lengths)), list(map(len, numbers)))
    starts = (hop * np.concatenate(numbers)).tolist()
    notes = [f"{len(lengths)} recording(s), with a window every {hop} points; see `window`, `hop`."]
    if lone and index.labels:
        notes.append(
            f"{first_few([index.labels[row] for row in lone])} have one recording each to train "
            "on, so their groups are stretches of time, with gaps between. Testing on those "
            "flatters: add recordings."
        )
    index = replace(index, extra=index.extra | {RECORDING: whole}).take(rows).noting(*notes)
    ids = list(map(window_name, index.ids, starts))
    windows = [windows_of(r, window, hop)[n] for r, n in zip(recordings, numbers, strict=True)]
    index = replace(index, ids=ids, groups=groups, found=index.found | found)
    return Dataset(np.concatenate(windows), index, replace(kind, window=window))


def cut_further(dataset: Dataset, source: Source) -> Dataset:
    """Ready-cut windows stay as they are, unless `window` makes recordings of them."""
    kind = dataset.kind
    assert isinstance(kind, Signals)
    if source.window in (None, kind.window):
        return replace(dataset, kind=replace(kind, rate=source.rate))
    return cut(list(dataset.samples), dataset.index, source, Signals(kind.channels, 0, source.rate))


def _usual_window(lengths: list[int]) -> int:
    """A power of two, of which a typical recording holds several. A stub does not shrink it."""
    typical = median_low(lengths)
    most = min(LONGEST_WINDOW, max(SHORT_WINDOW, typical // 8), max(min(lengths), typical // 64))
    return max(4, 2 ** (most.bit_length() - 1))


def _alone_in_class(index: Index) -> list[int]:
    """The recordings that no other of their class can stand in for, unless groups were given."""
    if index.groups:
        return []
    labels = index.labels or ["any"] * len(index)
    sides = index.extra.get("split") or ["train"] * len(index)
    rows = [row for row, side in enumerate(sides) if side.lower().startswith("train")]
    sizes = Counter(labels[row] for row in rows)
    return [row for row in rows if labels[row] and sizes[labels[row]] == 1]


def _stretches(count: int, gap: int) -> list[Ints]:
    """Runs of the windows' numbers, with `gap` of them dropped between two. None if too short."""
    n_parts = min(STRETCHES, (count + gap) // (1 + gap))
    if n_parts < 2:
        return []
    parts = np.array_split(np.arange(count + gap), n_parts)
    return [part[: len(part) - gap] for part in parts]
