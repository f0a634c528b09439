"""Bearing recordings and spectra, from the files as published, beside peers on the same splits."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from itertools import product
from typing import Any

import numpy as np
import soundfile
from scipy.signal import welch
from sklearn.cross_decomposition import PLSRegression
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from benchmarks import datasets
from benchmarks.accuracy import FOLDER, percent, validated
from benchmarks.harness import TANGENTLAB, duration, publish, run_workflow, shell
from tangentlab.config.source import Source
from tangentlab.data.dataset import Index, numbered
from tangentlab.data.kinds.signals import Signals
from tangentlab.data.read import read_dataset
from tangentlab.data.read.signals.windows import cut
from tangentlab.prepare.recipe import Recipe
from tangentlab.stages.stored.splits import StoredSplits

PAGE = "measurements/signals.md"
CWRU = datasets.LOCAL / "Data/12k_DE"
SPECTRA = datasets.DATA / "spectra"
METHODS = ["auto", "lltsa", "ndane"]
OILS = {"group": "Sample Number:"}


def logistic(X: Any, y: Any, new: Any) -> Iterator[Any]:
    model = LogisticRegression(solver="newton-cg", warm_start=True)
    return (model.set_params(C=C).fit(X, y).predict(new) for C in (0.1, 1, 10, 100, 1000))


def svm(X: Any, y: Any, new: Any) -> Iterator[Any]:
    for C, gamma in product([1, 100, 10_000], [1e-5, 1e-4, 1e-3, 1e-2]):
        yield SVC(C=C, gamma=gamma).fit(X, y).predict(new)


def pls_da(X: Any, y: Any, new: Any) -> Iterator[Any]:
    """The components are nested, so one fit serves every count of them."""
    classes = np.unique(y)
    indicators = 1.0 * (y[:, None] == classes)
    pls = PLSRegression(20, scale=False).fit(X, indicators)
    scores = pls.transform(new)
    for count in 3, 6, 10, 15, 20:
        fitted = scores[:, :count] @ pls.y_loadings_[:, :count].T + indicators.mean(axis=0)
        yield classes[fitted.argmax(axis=1)]


# Each gives its predictions at every point of its grid.
PEERS = {"logistic regression": logistic, "RBF SVM": svm, "PLS-DA": pls_da}


def hits(peer: str, X: Any, y: Any, train: Any, test: Any) -> Any:
    """(n_grid_points, n_tested), on standardised features."""
    scaler = StandardScaler().fit(X[train])
    known, new = scaler.transform(X[train]), scaler.transform(X[test])
    if len(train) + len(test) < X.shape[1]:  # a rotation, which changes no answer and saves time
        known, new = np.split(np.linalg.qr(np.r_[known, new].T, mode="r").T, [len(train)])
    return np.array([found == y[test] for found in PEERS[peer](known, y[train], new)])


def bearings(sizes: tuple[str, ...], loads: str, label: str = r"^(\w+?\d+)") -> dict[str, Any]:
    faults = [name for size in sizes for name in (f"B{size}", f"IR{size}", f"OR{size}@6")]
    return {
        "path": [str(CWRU)],
        "samples": [f"{fault}_[{loads}]" for fault in faults],
        "label_pattern": label,
        "variable": "*_DE_time",
        "window": 2048,
        "rate": 12000,
    }


def compared(
    name: str,
    sources: list[dict[str, Any]],
    split: dict[str, Any],
    methods: list[str],
    peers: list[str],
    features: Callable[[Any], Any] = lambda rows: rows,
) -> list[str]:
    """Our methods, then the peers, each of which is tuned on the same inner folds."""
    experiment = {"dataset": "own", "split": split, "methods": {m: {} for m in methods}}
    named = dict(zip(["own", "other"], sources, strict=False))
    ours = validated(FOLDER / name, {"datasets": named, "experiments": {name: experiment}})[name]
    read = [read_dataset(Source(**source)) for source in sources]
    X = features(np.concatenate([each.samples for each in read]))
    y = np.concatenate([each.index.labels or [] for each in read])
    newest = max((FOLDER / name).glob("results/cache/split/*.h5"), key=os.path.getmtime)
    row = [percent(ours[method]) if method in ours else "" for method in METHODS]
    for peer in peers:
        scores = []
        for each in StoredSplits(newest).numbered():
            inner = np.hstack([hits(peer, X, y, *fold) for fold in each.inner()])
            best = inner.mean(axis=1).argmax()
            scores.append(hits(peer, X, y, each.train, each.test)[best].mean())
        row.append(f"{100 * np.mean(scores):.2f}")
    return row


def log_welch(windows: Any) -> Any:
    levels = np.log(welch(windows[:, 0].astype(float), nperseg=512)[1])
    return levels - levels.mean(axis=1, keepdims=True)


SIZES, PLACE = ("007", "014", "021"), r"^([A-Z]+)"
PROTOCOLS = {
    "trained at load 0, tested at 1 to 3": [bearings(SIZES, "0"), bearings(SIZES, "123")],
    "trained at load 3, tested at 0 to 2": [bearings(SIZES, "3"), bearings(SIZES, "012")],
    "four folds by recording": [bearings(SIZES, "0-3")],
    "a fault's place, trained on sizes 007 and 021, tested on 014": [
        bearings(SIZES[::2], "0-3", PLACE),
        bearings(SIZES[1:2], "0-3", PLACE),
    ],
}
FILES = {
    "coffee": ("coffee_classification.csv", {"label": "Coffee Type"}),
    "olive oils, in rows": ("Olive_Oils_Quadrum.csv", OILS | {"label": "Provenance"}),
    "olive oils, in columns": ("FTIR_Spectra_olive_oils.csv", OILS | {"label": "Wavenumbers"}),
}


def on_bearings(number: int) -> list[str]:
    """The plain entries' grids would take most of the time of the folds, and are left out there."""
    title, sources = list(PROTOCOLS.items())[number]
    split, methods = ({"test": "other"}, METHODS) if sources[1:] else ({"folds": 4}, ["auto"])
    return [title, *compared(f"cwru-{number}", sources, split, methods, [*PEERS][:2], log_welch)]


def on_spectra(number: int) -> list[str]:
    """The oils in columns only check the reader, so no peer runs on them."""
    title, (file, keys) = list(FILES.items())[number]
    source, split = {"path": [str(SPECTRA / file)]} | keys, {"folds": 5, "repeats": 3}
    peers = [] if "columns" in title else [*PEERS]
    row = compared(f"spectra-{number}", [source], split, METHODS, peers)
    return [title, *row, *[""] * (len(PEERS) - len(peers))]


def cpu_time(work: Callable[[], Any]) -> float:
    def once() -> float:
        started = time.process_time()
        work()
        return time.process_time() - started

    return min(once() for _ in range(7))


def describing() -> Iterator[list[str]]:
    signals = list(np.random.default_rng(0).normal(size=(36, 1, 122_000)).astype(np.float32))
    index, source = Index(numbered(36)), Source(path=["noise"], window=2048)
    windows = cut(signals, index, source, Signals(1, 0)).samples
    peer = cpu_time(lambda: welch(windows, nperseg=512))
    for features in "log_spectrum", "statistics":

        def ours(features: str = features) -> Any:
            dataset = cut(signals, index, source, Signals(1, 0))
            return Recipe(dataset.kind, {"features": features}).apply(dataset.samples)

        own = cpu_time(ours)
        yield [f"`{features}`", duration(own), duration(peer), f"{own / peer:.2f}"]


def an_hour() -> Iterator[list[str]]:
    folder, random = FOLDER / "hour", np.random.default_rng(0)
    for tone in 1, 2:
        (folder / f"data/{tone}").mkdir(parents=True, exist_ok=True)
        for take in range(2):
            sound = np.sin(0.1 * tone * np.arange(48_000)) + random.normal(size=48_000)
            soundfile.write(folder / f"data/{tone}/{take}.wav", sound / 8, 48_000)
    experiment = {"dataset": "data", "split": {"folds": 2}, "methods": {"auto": {}}}
    run_workflow(folder, {"datasets": {"data": {"path": "data"}}, "experiments": {"e": experiment}})
    for title, seconds in ("a second", 1), ("an hour", 3600):
        with soundfile.SoundFile(folder / "new.wav", "w", 48_000, 1, "PCM_24") as file:
            for _ in range(seconds):
                file.write(sound / 8)
        command = TANGENTLAB, "predict", "results/e/models/auto.h5", "new.wav"
        cpu, peak = shell(sys.executable, "-c", MEASURED, *command, cwd=folder).split()[-2:]
        yield [title, duration(float(cpu)), f"{int(peak) // 1024} MB"]
    (folder / "new.wav").unlink()


# From a small parent, since a child's peak starts at its parent's size.
MEASURED = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss)
"""

if __name__ == "__main__":
    ours, peers = [f"`{method}`" for method in METHODS], list(PEERS)
    publish(PAGE, "spectra", ["", *ours, *peers], map(on_spectra, range(len(FILES))))
    if CWRU.is_dir():
        rows = map(on_bearings, range(len(PROTOCOLS)))
        publish(PAGE, "bearings", ["", *ours, *peers[:2]], rows)
    else:
        print(f"No bearings at {CWRU}: set TANGENTLAB_LOCAL_DATA.")
    publish(PAGE, "describing", ["features", "ours", "`welch`", "ratio"], describing())
    publish(PAGE, "hour", ["recording", "CPU time", "peak memory"], an_hour())
