"""What one file of a recording holds: its tracks by name, and its sampling rate."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tangentlab.config.source import Source
from tangentlab.data.dataset import numbered
from tangentlab.data.formats import MATRICES, SOUNDS, suffix_of
from tangentlab.data.kinds.signals import Signals
from tangentlab.data.read.members import Opener
from tangentlab.errors import InputError

PIECE = 2**19  # values
MOST_CHANNELS = 512
RATE = re.compile(r"(.*/)?(f_?s|sr|s?rate|sfreq|sampl(e|ing)_?(rate|freq(uency)?))", re.I)
TIME = re.compile(r"(t|time\w*|sec(ond)?s?|m?s)\b.*", re.I)


class Piece(NamedTuple):
    """A recording, or the next stretch of it. A track has the shape (n_channels, n_points)."""

    tracks: dict[str, NDArray[Any]]
    rate: float | None = None


class ManySamplesError(InputError):
    """What was taken for one recording is a stack of samples."""


@contextmanager
def on_disk(name: str, opener: Opener, packed: bool) -> Iterator[Path]:
    """The libraries seek to and fro, which is slow within an archive."""
    with opener() as stream:
        if not packed:
            yield Path(stream.name)
            return
        with TemporaryDirectory() as folder:
            path = Path(folder, f"member{suffix_of(name)}")
            with path.open("wb") as copy:
                shutil.copyfileobj(stream, copy)
            yield path


def pieces(path: Path, source: Source, like: Signals | None = None) -> Iterator[Piece]:
    """Sound and .npy files are read a stretch at a time, and the others at once."""
    suffix = path.suffix.lower()
    if suffix in SOUNDS:
        return _sound(path)
    if suffix == ".npy":
        return _array(path, like)
    return iter([_variables(path, like) if suffix in MATRICES else _columns(path, source, like)])


def is_stack(shape: tuple[int, ...], like: Signals | None) -> bool:
    """Whether an array holds many samples, where a recording would hold some channels."""
    sides = [side for side in shape if side > 1]
    if len(sides) != 2:
        return len(sides) > 2
    if like is None:
        return min(sides) > MOST_CHANNELS
    if len(shape) > 2:
        return shape[0] > 1
    long_rows = like.channels == 1 and shape[1] > like.window
    return like.channels not in sides and (like.n_values in sides or long_rows)


def by_channel(values: NDArray[Any], like: Signals | None = None) -> NDArray[Any]:
    """Time runs along the longer side."""
    if is_stack(values.shape, like):
        raise ManySamplesError(
            f"an array of shape {values.shape} is not one recording. Give one recording in each "
            "file, or all windows in a single file."
        )
    values = np.atleast_2d(values.squeeze())
    return values.T if len(values) > values.shape[1] else values


def numbered_tracks(channels: NDArray[Any]) -> dict[str, NDArray[Any]]:
    return dict(zip(numbered(len(channels)), channels[:, None], strict=True))


def _sound(path: Path) -> Iterator[Piece]:
    import soundfile

    try:
        with path.open("rb") as stream, soundfile.SoundFile(stream) as sound:
            while len(block := sound.read(PIECE // sound.channels, "float32", always_2d=True)):
                yield Piece(numbered_tracks(block.T), float(sound.samplerate))
    except soundfile.LibsndfileError as error:
        raise InputError(
            f"this sound file is damaged, or is not what its name says ({error.error_string}) "
            "Copy or save it again."
        ) from None


def _array(path: Path, like: Signals | None) -> Iterator[Piece]:
    def mapped() -> NDArray[Any]:
        """Anew for each stretch, since what has been read of a map stays in memory."""
        try:
            values = np.load(path, mmap_mode="r")
        except (ValueError, EOFError) as error:
            raise InputError(f"this is no whole array ({error}). Save it again.") from None
        if values.dtype.kind not in "biuf":
            raise InputError("this array does not hold real numbers. Save it as .astype(float).")
        return by_channel(values, like)

    channels, length = mapped().shape
    step = PIECE // max(1, channels)
    for start in range(0, length, step):
        yield Piece(numbered_tracks(np.array(mapped()[:, start : start + step])))


def _variables(path: Path, like: Signals | None) -> Piece:
    from tangentlab.data.read.matrices.variables import read_variables

    found = {n: v for n, v in read_variables(path, scalars=True).items() if v.dtype.kind in "iuf"}
    rates = (float(v.item()) for n, v in found.items() if v.size == 1 and RATE.fullmatch(n))
    tracks = {name: by_channel(v, like) for name, v in found.items() if v.size > 1}
    return _without_clocks(tracks, next(rates, None))


def _columns(path: Path, source: Source, like: Signals | None) -> Piece:
    from tangentlab.data.read.tables.sheet import parsed

    sheet = parsed(path, source)
    columns = [column for column in sheet.columns if column.is_numeric]
    values = sheet.numbers(columns, source.decimal)
    if like and len(columns) >= like.window and (len(sheet.lines) > 1 or sheet.has_header):
        raise ManySamplesError("this table has a window in each row. Give the file itself.")
    if len(columns) > len(sheet.lines):
        return _without_clocks(numbered_tracks(by_channel(values)))
    names = (column.name or str(sheet.columns.index(column) + 1) for column in columns)
    return _without_clocks(dict(zip(names, values[:, None], strict=True)))


def _without_clocks(tracks: dict[str, NDArray[Any]], rate: float | None = None) -> Piece:
    """A track that only ever rises counts the time or the rows, and may tell the rate."""
    kept = {}
    for name, track in tracks.items():
        first = track[0].astype(float)
        if not (first[-1] > first[0] and (np.diff(first) >= 0).all()):
            kept[name] = track
        elif rate is None and (TIME.fullmatch(name) or name == "1"):
            step = (first[-1] - first[0]) / (len(first) - 1)
            step /= 1000 if re.search(r"(\b|_)ms\b|milli", name, re.I) else 1
            rate = float(f"{1 / step:.4g}") if step < 1 else None
    return Piece(kept, rate)
