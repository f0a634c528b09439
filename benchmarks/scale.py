"""Time and memory of each stage on Fashion-MNIST, and LLTSA on up to a million samples."""

import os
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.decomposition import PCA

from benchmarks import datasets
from benchmarks.harness import duration, job_costs, publish, read_table, run_workflow, timed
from tangentlab import LLTSA
from tangentlab.config.source import Source
from tangentlab.data.read import read_dataset
from tangentlab.numerics.approximate import approximate_others
from tangentlab.numerics.neighbours import nearest

FASHION = Path(os.environ.get("FASHION_MNIST", "/usr/share/datasets/fashion-mnist"))
FILES = {part: FASHION / f"{part}-images-idx3-ubyte.gz" for part in ("train", "t10k")}
RULES = "ingest preprocess split pca graph fit evaluate train summarize report"
FIXED = {"pca": 100, "n_neighbors": 40, "n_components": 30, "metric": "cosine"}
METHODS = {
    "pca": {"n_components": 30, "metric": "cosine"},
    "lltsa": FIXED,
    "lpp": FIXED,
    "npe": FIXED,
    "ndane": {"n_neighbors": 5, "degree": 2, "reconstruct_training": True},
}


def stage_costs(folder: Path, tenth: bool) -> dict[str, list[str]]:
    """For each rule, the time of all its jobs and the peak memory of the largest."""
    some = {"samples": "*0"} if tenth else {}  # samples are named by their position
    sources = {part: {"path": str(path)} | some for part, path in FILES.items()}
    experiment = {"dataset": "train", "split": {"test": "t10k"}, "methods": METHODS}
    wall = run_workflow(folder, {"datasets": sources, "experiments": {"e": experiment}})
    costs = defaultdict(list)
    for rule, _, seconds, megabytes in job_costs(folder / "results"):
        costs[rule].append((seconds, megabytes))
    cells = {
        f"`{rule}`": [
            duration(sum(s for s, _ in costs[rule])),
            f"{max(m for _, m in costs[rule]):.0f} MB",
        ]
        for rule in RULES.split()
    }
    summary = (
        r for r in read_table(folder / "results/e/summary.csv") if r["selection"] == "validated"
    )
    accuracies = {
        f"accuracy of `{r['method']}`": [f"{float(r['accuracy_mean']):.1f}%", ""] for r in summary
    }
    return cells | {"the whole run": [duration(wall), ""]} | accuracies


def recall(points: np.ndarray, k: int) -> float:
    """The share of true neighbours found, for 500 of the points."""
    rows = np.linspace(0, len(points) - 1, 500).astype(int)
    true, found = nearest(points, points[rows], k + 1)[:, 1:], approximate_others(points, k)[rows]
    return float((true[:, :, None] == found[:, None]).any(axis=2).mean())


def growth() -> Iterator[list[str]]:
    images = read_dataset(Source(path=[str(FILES["train"])], labels="none")).samples
    fashion = np.reshape(images, (len(images), -1)).astype(float)
    inputs = {
        "Fashion-MNIST, 60,000 × 100": (PCA(100).fit_transform(fashion), 40, 30),
        "generated, 100,000 × 50": (datasets.curved(100_000, 50), 20, 8),
        "generated, 1,000,000 × 50": (datasets.curved(1_000_000, 50), 20, 8),
    }
    for name, (X, k, d) in inputs.items():
        seconds, _ = timed(lambda X=X, k=k, d=d: LLTSA(d, k, None, search="approximate").fit(X))
        yield [name, f"k {k}, d {d}", duration(seconds), f"{100 * recall(X, k - 1):.1f}%"]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        small, large = (stage_costs(Path(scratch) / str(tenth), tenth) for tenth in (True, False))
    header = ["", "time at 7,000", "peak", "time at 70,000", "peak"]
    publish(
        "measurements/scale.md",
        "stages",
        header,
        ([name, *small[name], *large[name]] for name in small),
    )
    publish(
        "measurements/scale.md", "growth", ["input", "settings", "`LLTSA.fit`", "recall"], growth()
    )
