"""Every method through the estimator, the workflow and the command line, on inputs of each shape.

The three must predict alike, or the benchmark stops.
"""

import csv
import io
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from sklearn import decomposition, discriminant_analysis, kernel_ridge, manifold
from sklearn.base import is_classifier
from sklearn.neighbors import KNeighborsClassifier

import tangentlab as tl
from benchmarks import datasets, peers
from benchmarks.datasets import Task
from benchmarks.harness import (
    TANGENTLAB,
    duration,
    job_costs,
    publish,
    read_table,
    run_workflow,
    shell,
    timed,
)

BUDGET = 0.5
ANY_DATA = ("baseline", "pca", "lltsa", "lpp", "npe", "ndane", "dlltsa", "shrinkage_lda")


def estimators(d: int, k: int, pca: int) -> dict[str, Any]:
    return {
        "baseline": tl.Baseline(),
        "pca": tl.PCA(d),
        "lltsa": tl.LLTSA(d, k, pca),
        "lpp": tl.LPP(d, k, pca),
        "npe": tl.NPE(d, k, pca),
        "ltsa": tl.LTSA(d, k, pca),
        "ndane": tl.NDANE(),
        "dlltsa": tl.DLLTSA(),
        "shrinkage_lda": tl.ShrinkageLDA(),
        "crc": tl.CRC(),
        "kernel_ridge": tl.KernelRidge(),
        "kpca": tl.KPCA(d),
        "lda": tl.LDA(),
        "dcv": tl.DCV(),
        "modular_pca": tl.ModularPCA(),
        "2dpca": tl.TwoDPCA(),
        "b2dpca": tl.B2DPCA(),
        "k2dpca": tl.K2DPCA(),
        "mla": tl.MLA(d),
        "nearest_manifold": tl.NearestManifold(),
        "super_resolution": tl.SuperResolution(),
    }


def peer_seconds(method: str, task: Task, d: int, k: int, pca: int) -> tuple[str, float] | None:
    """The peer's fit alone, as tapkee cannot map a new sample. The PCA step is scikit-learn's."""
    X, y = task[:2]
    fits: dict[str, Callable[[], object]] = {
        "pca": lambda: decomposition.PCA(d, random_state=0).fit(X),
        "kpca": lambda: decomposition.KernelPCA(d, kernel="rbf").fit(X),
        "lda": lambda: discriminant_analysis.LinearDiscriminantAnalysis().fit(X, y),
        "kernel_ridge": lambda: kernel_ridge.KernelRidge(kernel="rbf").fit(
            X, np.eye(y.max() + 1)[y]
        ),
        "mla": lambda: manifold.LocallyLinearEmbedding(n_components=d, eigen_solver="dense").fit(X),
    }
    if X.shape[1] < 2000:
        shrunk = discriminant_analysis.LinearDiscriminantAnalysis("eigen", shrinkage=0.3)
        fits["shrinkage_lda"] = lambda: shrunk.fit(X, y)
    if method in fits:
        return "scikit-learn", timed(fits[method], BUDGET)[0]
    if method not in ("lltsa", "lpp", "npe", "ltsa"):
        return None
    step, reduced = timed(lambda: decomposition.PCA(pca).fit_transform(X), BUDGET)
    if method == "ltsa":
        return "scikit-learn", step + peers.scikit_learn_ltsa(reduced, k, d)[0]
    # On many samples its other two searches take minutes.
    searches = peers.SEARCHES if len(X) < 5000 else ("vptree",)
    return "tapkee", step + peers.tapkee_seconds(method, reduced, k, d, searches)


def through_estimator(estimator: Any, task: Task) -> tuple[float, float, list[str]]:
    X, y, queries, _ = task
    fit, _ = timed(lambda: estimator.fit(X, y), BUDGET)
    if is_classifier(estimator):
        seconds, predicted = timed(lambda: estimator.predict(queries), BUDGET)
    else:
        matcher = KNeighborsClassifier(1).fit(estimator.transform(X), y)
        seconds, embedded = timed(lambda: estimator.transform(queries), BUDGET)
        predicted = matcher.predict(embedded)
    return fit, seconds, predicted.astype(str).tolist()


def rows_for(
    name: str, task: Task, sizes: tuple[int, int, int], folder: Path
) -> Iterator[list[str]]:
    images = task[0].shape[1] == 1024
    chosen = {m: e for m, e in estimators(*sizes).items() if images or m in ANY_DATA}
    if len(task[0]) > 1024:
        chosen.pop("dcv", None)  # it needs fewer samples than features
    measured = {method: through_estimator(each, task) for method, each in chosen.items()}

    folder.mkdir()
    for file, X, y in ("train", *task[:2]), ("test", *task[2:]):
        np.savez(folder / f"{file}.npz", X=X.reshape(-1, 32, 32) if images else X, y=y)
    methods = {
        method: {name: value for name, value in each.settings_.items() if name != "image_shape"}
        | ({} if is_classifier(each) else {"metric": "euclidean"})
        for method, each in chosen.items()
    }
    experiment = {
        "dataset": "train",
        "split": {"test": "test"},
        "preprocess": {"normalize": "none"},
    }
    sources = {file: {"path": f"{file}.npz"} for file in ("train", "test")}
    config = {"datasets": sources, "experiments": {"e": experiment | {"methods": methods}}}
    run_workflow(folder, config, "--until", "summarize", "train")
    jobs = Counter[str]()
    for rule, where, seconds, _ in job_costs(folder / "results"):
        jobs[where.rpartition(".")[2]] += seconds * (rule in ("fit", "evaluate"))
    predictions = read_table(folder / "results/e/predictions.csv")

    for method, (fit, apply, expected) in measured.items():
        command = [TANGENTLAB, "predict", f"results/e/models/{method}.h5", "test.npz"]
        line, output = timed(lambda command=command: shell(*command, cwd=folder), BUDGET)
        assert [row["predicted"] for row in csv.DictReader(io.StringIO(output))] == expected, method
        assert [row["predicted"] for row in predictions if row["method"] == method] == expected, (
            method
        )
        peer = peer_seconds(method, task, *sizes)
        against = f"{peer[1] / fit:.1f}× {peer[0]}" if peer else ""
        times = map(duration, (apply, jobs[method], line))
        yield [name, f"`{method}`", duration(fit), against, *times]


def rows(scratch: Path) -> Iterator[list[str]]:
    generated = datasets.generated_task
    inputs = {
        "ORL": (datasets.face_task("orl", 5), (25, 40, 60)),
        "Yale B": (datasets.face_task("yaleb", 30), (30, 40, 100)),
        "wide": (generated(60, 10_000, 6), (10, 20, 30)),
        "narrow": (generated(100_000, 6, 4), (3, 12, 6)),
        "many classes": (generated(3000, 100, 1000), (20, 30, 50)),
        "two classes": (generated(10_000, 100, 2), (20, 30, 50)),
    }
    for number, (name, (task, sizes)) in enumerate(inputs.items()):
        yield from rows_for(name, task, sizes, scratch / str(number))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        header = ["input", "method", "fit", "against the peer", "apply", "workflow", "command line"]
        publish("measurements/speed.md", "interfaces", header, rows(Path(scratch)))
