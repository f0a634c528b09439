"""Each kind of data through `Auto`, the workflow and `predict`, at two sizes."""

import re
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from PIL import Image
from scipy.io import wavfile
from scipy.signal import lfilter

from benchmarks import datasets
from benchmarks.harness import TANGENTLAB, duration, publish, shell, timed
from tangentlab import Auto

Written = tuple[Path, tuple[Any, Any] | None]  # the file or folder; X and y, if `Auto` takes them
RANDOM = np.random.default_rng(0)


def _file(folder: Path, number: int, n_classes: int, suffix: str) -> Path:
    (place := folder / f"data/class{number % n_classes}").mkdir(parents=True, exist_ok=True)
    return place / f"{number}{suffix}"


def _as_csv(folder: Path, frame: pd.DataFrame, y: Any) -> Written:
    frame.assign(label=y).to_csv(folder / "data.csv", index=False)
    return folder / "data.csv", (frame, y)


def table(folder: Path, count: int) -> Written:
    X, y = datasets.generated_task(count, 20, 4)[:2]
    frame = pd.DataFrame(X + RANDOM.normal(size=X.shape)).add_prefix("x")
    frame = frame.mask(RANDOM.random(X.shape) < 0.02).assign(site=RANDOM.choice(list("abc"), count))
    return _as_csv(folder, frame, y)


def recordings(folder: Path, count: int) -> Written:
    for number in range(count):
        pole = 0.5 + 0.02 * (number % 3)
        signal = lfilter([1], [1, -pole], RANDOM.normal(size=48_000))
        wavfile.write(_file(folder, number, 3, ".wav"), 12_000, (3000 * signal).astype(np.int16))
    return folder / "data", None


def spectra(folder: Path, count: int) -> Written:
    axis, y = np.arange(1100, 2300, 2), np.arange(count) % 4
    bands = np.exp(-(((axis - RANDOM.choice(axis, (12, 1))) / 40) ** 2))
    X = (RANDOM.normal(size=(4, 12))[y] + 1.5 * RANDOM.normal(size=(count, 12))) @ bands
    return _as_csv(folder, pd.DataFrame(X + RANDOM.normal(20, 0.01, X.shape), columns=axis), y)


def _pictures(count: int, n_classes: int, shape: tuple[int, ...]) -> Iterator[Image.Image]:
    patterns = RANDOM.normal(size=(n_classes, *shape))
    for number in range(count):
        values = 128 + 20 * patterns[number % n_classes] + RANDOM.normal(0, 50, shape)
        yield Image.fromarray(values.clip(0, 255).astype(np.uint8))


def photographs(folder: Path, count: int) -> Written:
    photos = [each.resize((640, 480)) for each in _pictures(count, 5, (6, 8, 3))]
    for number, photo in enumerate(photos):
        photo.save(_file(folder, number, 5, ".jpg"))
    return folder / "data", (list(map(np.asarray, photos)), np.arange(count) % 5)


def few_labels(folder: Path, count: int) -> Written:
    images = [each.resize((24, 24)) for each in _pictures(count, 10, (8, 8))]
    (folder / "data/unlabelled").mkdir(parents=True)
    y = np.where(np.arange(count) < 30, np.arange(count) % 10, -1)
    for number, image in enumerate(images):
        unlabelled = folder / f"data/unlabelled/{number}.png"
        image.save(unlabelled if y[number] < 0 else _file(folder, number, 10, ".png"))
    return folder / "data", (np.array(images), y)


KINDS = {
    "rows of 21 columns, with gaps and a category": (table, 400),
    "recordings of 4 s at 12 kHz": (recordings, 9),
    "spectra of 600 points": (spectra, 100),
    "colour photographs of 640 × 480": (photographs, 50),
    "images of 24², 30 of them labelled": (few_labels, 300),
}


def _seconds(folder: Path, *arguments: object) -> float:
    return timed(partial(shell, TANGENTLAB, *arguments, cwd=folder), 1e-9)[0]


def rows(scratch: Path) -> Iterator[list[str]]:
    for name, (write, usual) in KINDS.items():
        for count in usual, 10 * usual:
            (folder := scratch / f"{write.__name__}{count}").mkdir()
            data, arrays = write(folder, count)
            fit = duration(timed(partial(Auto().fit, *arrays), 1e-9)[0]) if arrays else ""
            seconds = [_seconds(folder, "init", data)]
            config = folder / "config.yaml"  # which names a network, if that extra is installed
            config.write_text(re.sub(r"(?m)^ *preprocess: .*network.*$", "", config.read_text()))
            seconds += [_seconds(folder, "run", "--cores", 2)]
            seconds += [_seconds(folder, "predict", "results/data/models/auto.h5", data)]
            yield [f"{count:,} {name}", fit, *map(duration, seconds)]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        header = ["data", "`Auto.fit`", "`init`", "`run`", "`predict` of all"]
        publish("measurements/speed.md", "kinds", header, rows(Path(scratch)))
