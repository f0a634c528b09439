"""Ordinary photographs, with and without a pretrained network, beside logistic regression."""

import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from PIL import Image
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks.accuracy import percent, validated
from benchmarks.datasets import LOCAL
from benchmarks.harness import ROOT, duration, folds_read_by, publish
from tangentlab.catalogue.steps import DEFAULT_NETWORK
from tangentlab.config.parse import parse
from tangentlab.config.source import Source
from tangentlab.data.read import read_dataset
from tangentlab.planning.digests import Digests
from tangentlab.planning.plan import Plan
from tangentlab.prepare.choices import recipes

PAGE, FOLDER = "measurements/photos.md", ROOT / "results/photos"
# Each set's folder, how a file tells its class, and how many classes and images of each are drawn.
SETS: dict[str, tuple[str, Callable[[Path], str], int, int]] = {
    "LFW": ("lfw", lambda file: file.parent.name, 25, 15),
    "NEU defects": ("NEU-DET/IMAGES", lambda file: file.stem.rpartition("_")[0], 6, 30),
    "17 Flowers": ("datas/17flowers", lambda file: file.parent.name, 17, 15),
    "17 Flowers, all": ("datas/17flowers", lambda file: file.parent.name, 17, 80),
}
METHODS = ("auto", "lltsa", "ndane")
TIMED, BATCH = 32, 16


def drawn(name: str) -> Path:
    """A seeded subset, as a folder of links."""
    place, label, n_classes, size = SETS[name]
    files: dict[str, list[Path]] = {}
    for file in sorted((LOCAL / place).rglob("*.jpg")):
        files.setdefault(label(file), []).append(file)
    random, folder = np.random.default_rng(0), FOLDER / "data" / name
    large = [each for each in files if len(files[each]) >= size]
    for each in sorted(random.choice(large, n_classes, replace=False)):
        (folder / each).mkdir(parents=True, exist_ok=True)
        for file in random.choice(np.array(files[each]), size, replace=False):
            if not (link := folder / each / file.name).exists():
                link.symlink_to(file)
    return folder


def logistic(config: dict, results: Path) -> float:
    """On the network's features and the splits of the workflow's own run."""
    jobs = Plan(parse(config | {"results": str(results)}), Digests()).jobs.values()
    fit = next(job for job in jobs if job.rule == "fit" and job.where.endswith("lltsa"))
    folds = folds_read_by(fit)
    X, y = folds.features.rows(0), folds.splits.labels
    peer = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))
    splits = folds.splits.numbered()
    return 100 * np.mean(
        [peer.fit(X[s.train], y[s.train]).score(X[s.test], y[s.test]) for s in splits]
    )


def accuracies() -> Iterator[list[str]]:
    for name, (_, _, n_classes, size) in SETS.items():
        crop, network = ({"crop": "face"}, "faces") if name == "LFW" else ({}, DEFAULT_NETWORK)
        methods = {each: {"preprocess": {"network": network}} for each in METHODS}
        experiment = {
            "dataset": "photos",
            "preprocess": crop,
            "split": {"train_per_class": 5, "repeats": 5},
            "methods": {"plain": {"method": "auto"}} | methods,
        }
        source = {"path": str(drawn(name))}
        config = {"datasets": {"photos": source}, "experiments": {"photos": experiment}}
        rows = validated(FOLDER / name, config)["photos"].values()
        peer = logistic(config, FOLDER / name / "results")
        by_name = {row["method"]: percent(row) for row in rows}
        yield [
            f"{name}, {n_classes} × {size}",
            *map(by_name.get, ("plain", *METHODS)),
            f"{peer:.2f}",
        ]


def strangers() -> Iterator[list[str]]:
    """At the rate that `init --faces` asks for."""
    experiment = {
        "dataset": "photos",
        "preprocess": {"network": "faces"},
        "open_set": {"false_accept_rate": 0.01},
        "split": {"train_per_class": 10, "repeats": 5},
        "methods": {"baseline": {}, "ndane": {"n_neighbors": "auto", "degree": 1}, "pca": {}},
    }
    source = {"path": str(drawn("LFW"))}
    config = {"datasets": {"photos": source}, "experiments": {"photos": experiment}}
    for name, row in validated(FOLDER / "strangers", config)["photos"].items():
        yield [
            f"`{name}`",
            *(percent(row, f"{c}_mean") for c in ("false_accept", "open_set_accuracy")),
        ]


def speed() -> Iterator[list[str]]:
    """Processor time for each image, from decoded images to features, with the network loaded."""
    import torch
    from transformers import AutoImageProcessor, AutoModel

    dataset = read_dataset(Source(path=[str(drawn("17 Flowers"))]))
    samples = dataset.samples[:TIMED]
    (recipe,) = recipes(dataset.kind, {"network": [DEFAULT_NETWORK]})
    photos = [Image.fromarray(sample[..., 1:]) for sample in samples]
    network = AutoModel.from_pretrained(DEFAULT_NETWORK)
    processor = AutoImageProcessor.from_pretrained(DEFAULT_NETWORK)
    torch.set_num_threads(1)

    def library(count: int) -> None:
        with torch.inference_mode():
            for start in range(0, count, BATCH):
                network(**processor(photos[start:count][:BATCH], return_tensors="pt"))

    def each(work: Callable[[int], object]) -> float:
        work(1)
        started = time.process_time()
        work(TIMED)
        return (time.process_time() - started) / TIMED

    ours, theirs = each(lambda count: recipe.apply(samples[:count])), each(library)
    yield [duration(ours), duration(theirs), f"{ours / theirs:.2f}"]


if __name__ == "__main__":
    if not LOCAL.is_dir():
        print(f"Photographs are skipped: docs/{PAGE} says what TANGENTLAB_LOCAL_DATA should hold.")
        sys.exit()
    header = ["", "`auto`, no network", "`auto`", "`lltsa`", "`ndane`", "logistic regression"]
    publish(PAGE, "accuracy", header, accuracies())
    header = ["", "strangers accepted", "known people accepted and named"]
    publish(PAGE, "strangers", header, strangers())
    header = ["`network`", f"transformers, in batches of {BATCH}", "ratio"]
    publish(PAGE, "speed", header, speed())
