"""Which of a recording's tracks are its channels."""

import fnmatch
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tangentlab.data.read.matrices.variables import matching
from tangentlab.data.read.signals.files import Piece
from tangentlab.errors import InputError, first_few

SAME_LENGTH = 0.99


def picked(piece: Piece, patterns: Sequence[str], start: int = 0) -> NDArray[np.float32]:
    """(n_channels, n_points); with no patterns, of every track. start: where the piece begins."""
    if not piece.tracks:
        raise InputError("it holds no series of numbers. Leave it out, or save it again.")
    names = matching(patterns, piece.tracks) if patterns else _longest(piece)
    lengths = [piece.tracks[name].shape[1] for name in names]
    if min(lengths) < SAME_LENGTH * max(lengths):
        raise InputError(
            f"{first_few(names)} differ in length, so they are not channels of one recording. "
            "Pick some with `variable`."
        )
    channels = as_numbers(np.concatenate([piece.tracks[n][:, : min(lengths)] for n in names]))
    for point in np.flatnonzero(~np.isfinite(channels).all(axis=0))[:1]:
        raise InputError(
            f"point {start + point + 1} is missing or infinite. Fill it in, or cut the recording."
        )
    return channels


def as_numbers(values: NDArray[Any]) -> NDArray[np.float32]:
    """Single precision holds all that a 24-bit converter gives."""
    with np.errstate(over="ignore"):
        return values.astype(np.float32, copy=False)


def shared_names(recordings: Sequence[Piece]) -> list[str]:
    """Names of the tracks that all have, with a * for a number that changes from file to file.

    One that is constant in every file is a setting, or the label. Unnamed tracks all count.
    """
    if all(name.isdecimal() for piece in recordings for name in piece.tracks):
        return []
    found = []
    for name in _longest(recordings[0]):
        for pattern in name, re.sub(r"\d+", "*", name, count=1), re.sub(r"\d+", "*", name):
            hits = [_tracks(piece, pattern) for piece in recordings]
            if all(hits):
                found += [pattern] * any(np.ptp(t, axis=1).any() for each in hits for t in each)
                break
    return list(dict.fromkeys(found))


def _tracks(piece: Piece, pattern: str) -> list[NDArray[Any]]:
    names = [pattern] if pattern in piece.tracks else fnmatch.filter(piece.tracks, pattern)
    return [piece.tracks[name] for name in names]


def _longest(piece: Piece) -> list[str]:
    lengths = {name: track.shape[1] for name, track in piece.tracks.items()}
    return [name for name in lengths if lengths[name] >= SAME_LENGTH * max(lengths.values())]
