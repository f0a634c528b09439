"""What each addition gains on the published splits, and the rates of an open-set model."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks import datasets
from benchmarks.harness import ROOT, publish, read_table, run_workflow

FOLDER = ROOT / "results/accuracy"  # kept, so that a second run redoes only what changed
PROTOCOLS = {"ORL 3": ("orl", 3), "ORL 5": ("orl", 5), "Yale B 10": ("yaleb", 10)}
GRAPH = {"n_neighbors": 60, "pca": 60, "n_components": [30, 39, 50], "metric": "cosine"}
WHOLE_CLASS = {"method": "ndane", "n_neighbors": 10, "degree": 2, "reconstruct_training": False}
LDA = {"method": "shrinkage_lda", "shrinkage": 0.3}
ADDITIONS: dict[str, dict[str, Any]] = {
    "nearest neighbour": {"method": "baseline"},
    "LLTSA": {"method": "lltsa"} | GRAPH,
    "LLTSA, orthogonal": {"method": "lltsa", "orthogonal": True, "unit_length": True} | GRAPH,
    "LLTSA, regularised": {"method": "lltsa", "ridge": [0.03, 0.3]} | GRAPH,
    "supervised LLTSA": {"method": "dlltsa"},
    "supervised LLTSA, no alignment term": {"method": "dlltsa", "alignment": 0},
    "supervised LLTSA, orthogonal": {"method": "dlltsa", "orthogonal": True, "ridge": 0.3},
    "supervised LLTSA, mirrored and shifted": {
        "method": "dlltsa",
        "ridge": 0.3,
        "preprocess": {"augment": "both"},
    },
    "LPP": {"method": "lpp"} | GRAPH,
    "LPP, supervised": {"method": "lpp", "supervised": True} | GRAPH,
    "LPP, orthogonal": {"method": "lpp", "orthogonal": True, "unit_length": True} | GRAPH,
    "NPE": {"method": "npe"} | GRAPH,
    "NPE, supervised": {"method": "npe", "supervised": True} | GRAPH,
    "NPE, orthogonal": {"method": "npe", "orthogonal": True, "unit_length": True} | GRAPH,
    "NDANE as published": WHOLE_CLASS | {"n_neighbors": 5, "reconstruct_training": True},
    "NDANE, training images kept": WHOLE_CLASS | {"n_neighbors": 5},
    "that, with k from the data": WHOLE_CLASS | {"n_neighbors": "auto"},
    "that, with a ridge": WHOLE_CLASS | {"n_neighbors": "auto", "ridge": [0.01, 0.1]},
    "NDANE, images kept, k 2": WHOLE_CLASS | {"n_neighbors": 2},
    "that, with sub-manifolds": WHOLE_CLASS | {"n_neighbors": 2, "max_variance": 0.5},
    "CRC": {"method": "crc"},
    "shrinkage LDA": LDA,
    "shrinkage LDA, equalised": LDA | {"preprocess": {"illumination": "equalize"}},
    "shrinkage LDA, Tan–Triggs": LDA | {"preprocess": {"illumination": "tan_triggs"}},
    "shrinkage LDA, mirrored and shifted": LDA | {"preprocess": {"augment": "both"}},
    "shrinkage LDA, texture features": LDA | {"preprocess": {"features": "texture"}},
    "**auto**": {"method": "auto"},
}


def validated(folder: Path, config: dict[str, Any]) -> dict[str, dict[str, dict[str, str]]]:
    """The summaries' rows, by experiment and method."""
    run_workflow(folder, config, "--until", "summarize")
    tables = {
        name: read_table(folder / f"results/{name}/summary.csv") for name in config["experiments"]
    }
    return {
        name: {row["method"]: row for row in rows if row["selection"] == "validated"}
        for name, rows in tables.items()
    }


def percent(row: dict[str, str], column: str = "accuracy_mean") -> str:
    return f"{float(row[column]):.2f}"


def on_faces(name: str, n_train: int, methods: dict[str, Any], **more: Any) -> dict[str, Any]:
    split = {"files": str(datasets.split_folder(name, n_train)), "repeats": 20}
    return {"dataset": name, "split": split, "methods": methods} | more


def additions() -> Iterator[list[str]]:
    experiments = {name: on_faces(*protocol, ADDITIONS) for name, protocol in PROTOCOLS.items()}
    few = (
        "nearest neighbour",
        "supervised LLTSA",
        "supervised LLTSA, no alignment term",
        "**auto**",
    )
    experiments["Yale B 30"] = on_faces("yaleb", 30, {name: ADDITIONS[name] for name in few})
    found = validated(FOLDER / "additions", faces_config(experiments))
    for method in ADDITIONS:
        yield [
            method,
            *(percent(rows[method]) if method in rows else "" for rows in found.values()),
        ]


def faces_config(experiments: dict[str, Any]) -> dict[str, Any]:
    sources = {name: {"path": str(path)} for name, path in datasets.FILES.items()}
    return {"splits_per_job": 10, "datasets": sources, "experiments": experiments}


def open_set() -> Iterator[list[str]]:
    cases = {f"ORL 5, {100 * rate:g}%": ("orl", 5, rate) for rate in (0.01, 0.05, 0.2)}
    cases["Yale B 10, 5%"] = "yaleb", 10, 0.05
    methods = {"lda": LDA | {"preprocess": {"features": "gradients"}}}
    experiments = {
        case: on_faces(name, n_train, methods, open_set={"false_accept_rate": rate})
        for case, (name, n_train, rate) in cases.items()
    }
    for case, rows in validated(FOLDER / "open-set", faces_config(experiments)).items():
        yield [
            case,
            *(percent(rows["lda"], c) for c in ("false_accept_mean", "open_set_accuracy_mean")),
        ]


if __name__ == "__main__":
    publish("measurements/accuracy.md", "additions", ["", *PROTOCOLS, "Yale B 30"], additions())
    header = ["protocol, rate asked for", "strangers accepted", "known people accepted and named"]
    publish("measurements/accuracy.md", "open-set", header, open_set())
