"""What rows of numbers are: windows of a signal, pixels, spectra, or else a table.

Only their names and values tell, never their labels.
"""

import math
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tangentlab.config.source import Source
from tangentlab.data.dataset import Dataset
from tangentlab.data.kinds.signals import Signals
from tangentlab.data.kinds.spectra import SHORTEST_AXIS, Spectra, positions_in
from tangentlab.data.kinds.table import Table
from tangentlab.data.read.features import without_label_copies
from tangentlab.data.read.images.flattened import unflattened
from tangentlab.errors import InputError, first_few

ROWS_LOOKED_AT = 500
FEWEST_ROWS, SHORTEST_WINDOW = 12, 256
SMOOTH = 0.1  # the variance of steps over that of values; it is 2 for unrelated columns
CROSSINGS = 16


def as_its_kind(dataset: Dataset, source: Source) -> Dataset:
    table, index = dataset.kind, dataset.index
    assert isinstance(table, Table)
    wanted = source.kind or ("images" if source.image_shape not in (None, "none") else None)
    if table.needs() and (wanted not in (None, "table") or source.means_signals):
        raise InputError(f"{wanted or 'signals'} cannot have gaps or words. {index.notes[-1]}")
    if wanted == "table" or table.needs():
        return without_label_copies(dataset, source)
    if source.means_signals:
        return _as_windows(without_label_copies(dataset, source))
    if wanted != "spectra":
        dataset = unflattened(dataset, source)
    if dataset.kind.image:
        return dataset
    if wanted == "images":
        raise InputError("these rows do not show an image's size. Give `image_shape`.")
    dataset = without_label_copies(dataset, source)
    if wanted or not _is_signal(_some(dataset.samples)):
        return _as_spectra(dataset, bool(wanted))
    index = replace(dataset.index, found=dataset.index.found | {"kind": "signals"}).noting(
        "The rows look like windows of a signal; `kind: table` says otherwise. Give `group` if "
        "several come from one recording."
    )
    return _as_windows(replace(dataset, index=index))


def _as_windows(dataset: Dataset) -> Dataset:
    table = dataset.kind
    kind = Signals(1, table.n_values, ready_cut=True, columns=table.columns, reading=table.reading)
    return Dataset(np.asarray(dataset.samples)[:, None], dataset.index, kind)


def _as_spectra(dataset: Dataset, wanted: bool) -> Dataset:
    table, index = dataset.kind, dataset.index
    found = positions_in(table.columns)
    steps = np.diff(list(found.values()))
    ordered = len(found) >= SHORTEST_AXIS and ((steps > 0).all() or (steps < 0).all())
    if ordered and (others := [name for name in table.columns if name not in found]):
        advice = f"{first_few(others)} are not on the axis of the other columns."
        if wanted:
            raise InputError(f"{advice} List them under `ignore`.")
        note = f"{advice} With them under `ignore`, the rows would be spectra."
        plain = _is_axis(found) and len(others) < len(found)
        return replace(dataset, index=index.noting(note)) if plain else dataset
    if not (wanted or (ordered and (_is_axis(found) or is_smooth(_some(dataset.samples))))):
        return dataset
    axis = list(found.values()) if ordered and not _is_count(found) else []
    if not wanted:
        index = index.noting("The columns run along an axis; `kind: table` says otherwise.")
    kind = Spectra(table.n_values, axis, columns=table.columns, reading=table.reading)
    return Dataset(dataset.samples, index, kind)


def _is_count(positions: dict[str, float]) -> bool:
    """Columns that were numbered, less any that held the label or a name."""
    values = np.array(list(positions.values()))
    return bool((values % 1 == 0).all() and values.min() < 10 and np.median(np.diff(values)) == 1)


def _is_axis(positions: dict[str, float]) -> bool:
    """Names such as gene1007 rise too, so only a number that comes first settles it."""
    return next(iter(positions))[0] in "-0123456789" and not _is_count(positions)


def _some(rows: Any) -> NDArray[Any]:
    return rows[:: math.ceil(len(rows) / ROWS_LOOKED_AT)].astype(float)


def is_smooth(rows: NDArray[Any]) -> bool:
    return bool(np.median(np.diff(rows).var(axis=1) - SMOOTH * rows.var(axis=1)) < 0)


def oscillates(rows: NDArray[Any]) -> bool:
    above = rows > rows.mean(axis=1, keepdims=True)
    crossings = float(np.median(np.diff(above).sum(axis=1)))
    return rows.shape[1] >= SHORTEST_WINDOW and crossings >= CROSSINGS


def _is_signal(rows: NDArray[Any]) -> bool:
    """Windows cut at any moment: the columns are alike but for chance, and the rows have tones.

    Features differ in mean or spread, or were centred; noise has no tones.
    """
    if len(rows) < FEWEST_ROWS or not oscillates(rows):
        return False
    rows = rows - rows.mean(axis=1, keepdims=True)
    rows /= np.maximum(rows.std(axis=1, keepdims=True), np.finfo(float).tiny)
    chance = 1 / math.sqrt(len(rows))
    if not (0.2 < rows.mean(axis=0).std() / chance < 2 and rows.std(axis=0).std() < 2 * chance):
        return False
    parts = rows[:, : rows.shape[1] // 64 * 64].reshape(len(rows), -1, 64)
    power = np.square(np.abs(np.fft.rfft(parts))).mean(axis=(0, 1))[1:]
    return bool(power.max() > 4 * np.median(power) or power.min() < np.median(power) / 4)
