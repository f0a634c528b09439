"""Each job's peak memory beside what was asked for it: `python -m benchmarks.memory FOLDER`.

A folder that holds an earlier run is not run again.
"""

import contextlib
import math
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import yaml
from PIL import Image

from benchmarks.harness import folds_read_by
from tangentlab.config.parse import parse
from tangentlab.config.split import FINAL
from tangentlab.evaluation.candidates import search_of
from tangentlab.evaluation.memory import most_bytes
from tangentlab.planning import resources
from tangentlab.planning.digests import Digests
from tangentlab.planning.jobs import Job
from tangentlab.planning.plan import Plan

LINEAR = {"pca": 40, "n_neighbors": 15, "n_components": 10}
PLAIN = {"baseline": {}, "lltsa": LINEAR}
SUBSPACE = ("pca", "lda", "crc", "dcv")
# The shape of the samples, the methods, and `preprocess`.
CASES = {
    "wide": ((1200, 128, 128), PLAIN | {"shrinkage_lda": {"shrinkage": 0.1}}, {"size": "128x128"}),
    "augmented": ((300, 64, 64), PLAIN, {"size": "64x64", "augment": "both"}),
    "square": ((1600, 72, 72), {name: {} for name in SUBSPACE}, {"size": "72x72"}),
    "kernel": ((3000, 30), {"kernel_ridge": {"gamma": 1}, "kpca": {"n_components": 9}}, {}),
    "auto": ((240, 40, 40), {"auto": {}}, {}),
    "tall": ((20_000, 200), PLAIN, {"normalize": "standard"}),
    "photos": ((39, 3000, 4000), {"auto": {}}, {}),
}


def write_data(name: str, shape: tuple[int, ...]) -> str:
    random, labels = np.random.default_rng(0), np.arange(shape[0]) % 3
    if name != "photos":
        np.savez("data.npz", X=random.integers(0, 256, shape, dtype=np.uint8), y=labels)
        return "data.npz"
    for number, label in enumerate(labels):
        Path(f"data/{label}").mkdir(parents=True, exist_ok=True)
        small = Image.fromarray(random.integers(0, 256, (600, 800, 3), dtype=np.uint8))
        small.resize(shape[:0:-1], Image.Resampling.NEAREST).save(f"data/{label}/{number}.jpg")
    return "data"


def run(name: str) -> None:
    shape, methods, preprocess = CASES[name]
    split = {"train_fraction": 0.8, "repeats": 1, "inner_folds": 2}
    experiment = {"dataset": "d", "split": split, "methods": methods, "preprocess": preprocess}
    config = {
        "datasets": {"d": {"path": write_data(name, shape)}},
        "experiments": {"e": experiment},
    }
    Path("config.yaml").write_text(yaml.safe_dump(config))
    command = [sys.executable, "-m", "tangentlab.cli", "run", "--cores", "1"]
    subprocess.run(command, check=True, capture_output=True)


def estimate(job: Job) -> float:
    """The figure by which the job's method would be refused, in MB."""
    if "entry" not in job.settings:
        return math.nan
    folds = folds_read_by(job)
    shapes, entry = folds.features.shapes(folds.splits[FINAL]), job.settings["entry"]
    search = search_of(entry.method, entry.grid, folds.features.recipes, shapes)
    return most_bytes(search, shapes) / 1e6


def compare(name: str) -> None:
    plan = Plan(parse(yaml.safe_load(Path("config.yaml").read_text())), Digests())
    for job in plan.jobs.values():
        log = plan.results / "logs" / job.rule / f"{job.output.stem}.log"
        peak = int(re.findall(r"peak (\d+) MB", log.read_text())[-1])
        ratios = (f"{size / peak:.1f}" for size in (resources.megabytes(job, 1), estimate(job)))
        print("", name, job.rule, job.where.rpartition(".")[2], peak, *ratios, "", sep=" | ")


def main(folder: str, *names: str) -> None:
    print(
        "| data | rule | for | peak (MB) | request / peak | estimate / peak |", "|---" * 6, sep="\n"
    )
    for name in names or CASES:
        (place := Path(folder, name)).mkdir(parents=True, exist_ok=True)
        with contextlib.chdir(place):
            if not Path("results/report.html").exists():
                run(name)
            compare(name)


if __name__ == "__main__":
    main(*sys.argv[1:])
