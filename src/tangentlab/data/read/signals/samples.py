"""A folder or archive of recordings, for training."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from tangentlab.config.source import Source
from tangentlab.data.dataset import Dataset
from tangentlab.data.kinds import Kind
from tangentlab.data.kinds.signals import Signals, same_rate
from tangentlab.data.read.labelling import labelled, listed
from tangentlab.data.read.limits import check_values
from tangentlab.data.read.members import is_archive, members
from tangentlab.data.read.signals.channels import picked, shared_names
from tangentlab.data.read.signals.files import Piece, on_disk, pieces
from tangentlab.data.read.signals.windows import cut
from tangentlab.errors import InputError, first_few, located
from tangentlab.progress import with_bar


def read(source: Source, like: Kind | None) -> Dataset:
    if like:
        raise InputError("these are recordings, and the training data is not. Give the same kind.")
    with members(source.place) as files:
        index = labelled(listed(files, source), source)
        names, found, count = set(index.ids), dict[str, Piece](), 0
        for name, opener in with_bar([f for f in files if f[0] in names], len(names), "reading"):
            with located(name), on_disk(name, opener, is_archive(source.place)) as path:
                parts = []
                for piece in pieces(path, source):
                    count += sum(track.size for track in piece.tracks.values())
                    check_values(count, "the data set")
                    parts.append(piece)
                found[name] = _joined(parts)
    variables = source.variables or shared_names([found[name] for name in index.ids])
    rates = {name: piece.rate for name, piece in found.items() if piece.rate and not source.rate}
    _require_alike(rates, same_rate, "Hz", "Resample them to one rate")
    tracks = {name for piece in found.values() for name in piece.tracks}
    if not source.variable and variables and len(tracks) > 1:
        index = replace(index, found=index.found | {"variable": variables}).noting(
            f"The channels are {first_few(variables)}; `variable` picks others."
        )
    recordings = {}
    for name in index.ids:
        with located(name):
            recordings[name] = picked(found.pop(name), variables)
    counts = {name: float(len(channels)) for name, channels in recordings.items()}
    _require_alike(counts, float.__eq__, "channel(s)", "Pick the same with `variable`")
    rate = source.rate or next(iter(rates.values()), None)
    kind = Signals(len(recordings[index.ids[0]]), 0, rate, variables)
    return cut(list(recordings.values()), index, source, kind)


def _joined(parts: list[Piece]) -> Piece:
    if not parts:
        raise InputError("this recording is empty. Leave it out with `samples`.")
    tracks = {name: np.hstack([part.tracks[name] for part in parts]) for name in parts[0].tracks}
    return Piece(tracks, parts[0].rate)


def _require_alike(
    values: dict[str, float], same: Callable[[float, float], bool], unit: str, remedy: str
) -> None:
    if not values:
        return
    usual = sorted(values.values())[len(values) // 2]
    if odd := [name for name, value in values.items() if not same(value, usual)]:
        other = next(name for name, value in values.items() if value == usual)
        raise InputError(
            f"{other!r} has {usual:g} {unit}, and these do not: {first_few(odd)}; the first has "
            f"{values[odd[0]]:g}. {remedy}, or leave those out with `samples`."
        )
