"""The time from `init` to the report, beside one nested search of scikit-learn's PCA and SVM."""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image
from sklearn.decomposition import PCA
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from benchmarks import datasets, scale
from benchmarks.harness import TANGENTLAB, duration, job_costs, publish, read_table, shell, timed
from tangentlab.config.source import Source
from tangentlab.data.read import read_dataset
from tangentlab.numerics import as_rows
from tangentlab.stages.stored.splits import StoredSplits

FACES = {
    "AT&T, 400 of 112 × 92": datasets.DATA / "orl/att_faces.zip",
    "Yale B, 2,414 of 32²": datasets.FILES["yaleb"],
}
PEER_GRID = {"pca__n_components": [50, 150], "svc__C": [1, 10, 100]}


def generated_images(folder: Path, count: int = 5000, side: int = 128, n_classes: int = 50) -> Path:
    """Each class is a smooth pattern, shifted, under patterns and noise of a sample's own."""
    random = np.random.default_rng(0)
    patterns = random.normal(size=(n_classes, 12, 12))
    for number in range(count):
        coarse = patterns[number % n_classes] + 2 * random.normal(size=(12, 12))
        smooth = Image.fromarray(coarse.astype("f4")).resize((side, side), Image.Resampling.BICUBIC)
        pixels = np.roll(smooth, random.integers(-4, 5, 2), (0, 1)) + random.normal(
            size=(side, side)
        )
        (place := folder / f"class{number % n_classes}").mkdir(parents=True, exist_ok=True)
        Image.fromarray(np.clip(128 + 20 * pixels, 0, 255).astype("u1")).save(
            place / f"{number}.png"
        )
    return folder


def ours(data: Path, folder: Path) -> tuple[float, list[str]]:
    """The seconds; and the time, the largest job's memory, the disk and `auto`'s accuracy."""
    folder.mkdir()
    commands = ["init", data], ["run", "--cores", 2]
    seconds, _ = timed(lambda: [shell(TANGENTLAB, *each, cwd=folder) for each in commands], 1e-9)
    peak = max(megabytes for *_, megabytes in job_costs(folder / "results"))
    disk = sum(file.stat().st_size for file in folder.rglob("*")) / 1e6
    auto = read_table(next(folder.glob("results/*/summary.csv")))[-1]
    accuracy = f"{float(auto['accuracy_mean']):.1f}%"
    return seconds, [duration(seconds), f"{peak:,.0f} MB", f"{disk:,.0f} MB", accuracy]


def peer(data: Path, folder: Path) -> tuple[float, float]:
    """Seconds and accuracy, on the splits of our run, with the samples already in memory."""
    X = as_rows(read_dataset(Source(path=[str(data)])).samples)
    stored = StoredSplits(next(folder.glob("results/cache/split/*.h5")))
    search, y = (
        GridSearchCV(make_pipeline(PCA(whiten=True, random_state=0), SVC()), PEER_GRID, n_jobs=2),
        stored.labels,
    )
    assert y is not None

    def scores() -> list[float]:
        splits = stored.numbered()
        return [search.fit(X[s.train], y[s.train]).score(X[s.test], y[s.test]) for s in splits]

    seconds, found = timed(scores, 1e-9)
    return seconds, 100 * float(np.mean(found))


def on_faces(scratch: Path) -> Iterator[list[str]]:
    for name, data in FACES.items():
        seconds, cells = ours(data, scratch / data.stem)
        theirs, accuracy = peer(data, scratch / data.stem)
        yield [name, *cells, duration(theirs), f"{accuracy:.1f}%", f"**{theirs / seconds:.1f}×**"]


def on_large(scratch: Path) -> Iterator[list[str]]:
    yield ["Fashion-MNIST, 10,000 of 28²", *ours(scale.FILES["t10k"], scratch / "fashion")[1]]
    images = generated_images(scratch / "images")
    yield ["generated, 5,000 of 128²", *ours(images, scratch / "generated")[1]]


if __name__ == "__main__":
    header = ["images", "`init` and `run`", "peak", "disk", "`auto`"]
    with tempfile.TemporaryDirectory() as scratch:
        if sys.argv[1:] == ["large"]:
            publish("measurements/scale.md", "answer", header, on_large(Path(scratch)))
        else:
            header += ["scikit-learn", "its accuracy", "ratio"]
            publish("measurements/speed.md", "answer", header, on_faces(Path(scratch)))
