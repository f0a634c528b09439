"""Whether `Auto`'s probabilities say how often it is right."""

import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import load_digits
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from benchmarks.datasets import DATA, Task, face_task
from benchmarks.harness import publish
from tangentlab import Auto
from tangentlab.numerics import Array, Ints

BINS = 10


def expected_error(confidence: Array, right: Array) -> float:
    bins = np.minimum(confidence * BINS, BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, confidence - right)).sum() / len(right))


def folds(X: Array, y: Ints, repeats: int) -> Iterator[Task]:
    for seed in range(repeats):
        for train, test in StratifiedKFold(5, shuffle=True, random_state=seed).split(X, y):
            yield X[train], y[train], X[test], y[test]


def scored(model: Any, tasks: list[Task]) -> list[str]:
    confidence, right = [], []
    for X, y, new, truth in tasks:
        probabilities = model.fit(X, y).predict_proba(new)
        confidence.append(probabilities.max(axis=1))
        right.append(model.classes_[probabilities.argmax(axis=1)] == truth)
    hits = np.concatenate(right)
    return [f"{expected_error(np.concatenate(confidence), hits):.3f}", f"{100 * hits.mean():.1f}"]


def rows() -> Iterator[list[str]]:
    glass = np.loadtxt(DATA / "tables/glass.data", delimiter=",")
    for name, shape, tasks in [
        ("ORL 3, 10 splits", (32, 32), [face_task("orl", 3, n) for n in range(1, 11)]),
        ("digits, 5 folds", (8, 8), list(folds(*load_digits(return_X_y=True), 1))),
        ("glass, 4 × 5 folds", None, list(folds(glass[:, 1:-1], glass[:, -1].astype(int), 4))),
    ]:
        svm = make_pipeline(StandardScaler(), SVC(C=10))
        peers = (CalibratedClassifierCV(svm, method=each, cv=3) for each in ("sigmoid", "isotonic"))
        yield [name, *scored(Auto(shape), tasks), *min(scored(peer, tasks) for peer in peers)]


if __name__ == "__main__":
    warnings.filterwarnings("ignore", "The number of unique classes")
    header = ["", "`Auto`: error", "accuracy", "`CalibratedClassifierCV(SVC)`: error", "accuracy"]
    publish("measurements/accuracy.md", "calibration", header, rows())
