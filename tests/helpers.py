"""Generated data, and a folder in which to run the workflow."""

import csv
import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
import yaml
from PIL import Image

from tangentlab.config.source import Source
from tangentlab.data.read import read_dataset

ROOT = Path(__file__).parents[1]


def missing(reason):
    """Skip for want of data or a program. CI has them all, so there it is a failure."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def blobs(n_classes=4, size=12, n_features=20, spread=1.0, seed=0):
    random = np.random.default_rng(seed)
    labels = np.repeat(np.arange(n_classes), size)
    centres = random.normal(size=(n_classes, n_features))
    return centres[labels] + spread * random.normal(size=(len(labels), n_features)), labels


def write_images(folder, n_classes=3, size=6, shape=(8, 6), suffix=".png"):
    """A subfolder of noisy copies of one pattern for each class."""
    rows, labels = blobs(n_classes, size, shape[0] * shape[1], spread=0.5)
    for number, (row, label) in enumerate(zip(rows, labels, strict=True)):
        path = folder / f"s{label + 1}" / f"{number % size + 1}{suffix}"
        path.parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(np.clip(128 + 30 * row, 0, 255).astype(np.uint8).reshape(shape)).save(path)


def read(path, **keys):
    return read_dataset(Source(path=[str(path)], **keys))


def one_experiment(path, methods, **experiment):
    """A configuration whose data set is `data` and whose experiment is `e`."""
    experiment = {"dataset": "data", "split": {"folds": 2}, "methods": methods} | experiment
    return {"datasets": {"data": {"path": str(path)}}, "experiments": {"e": experiment}}


class Project:
    """A folder with a config.yaml, in which the real Snakefile runs."""

    def __init__(self, folder):
        self.folder = folder
        self.environment = dict(os.environ)

    def write_blobs(self, name="blobs.npz", **options):
        X, y = blobs(**options)
        np.savez(self.folder / name, X=X, y=y)
        return X, y

    def configure(self, config):
        (self.folder / "config.yaml").write_text(yaml.safe_dump(config, sort_keys=False))

    def use_own_source(self):
        """Run on a copy of the package, which the test may then edit."""
        source = self.folder / "src"
        if not source.exists():
            shutil.copytree(ROOT / "src", source)
        self.environment["PYTHONPATH"] = str(source)
        return source / "tangentlab"

    def command(self, *args, cores=1):
        snakefile = ["--snakefile", str(ROOT / "Snakefile")]
        return [sys.executable, "-m", "snakemake", *args, *snakefile, "--cores", str(cores)]

    def snakemake(self, *args, cores=1):
        return subprocess.run(
            self.command(*args, cores=cores),
            cwd=self.folder,
            env=self.environment,
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )

    def run(self, *args, cores=1):
        """Run to success, and count the jobs by rule."""
        done = self.snakemake(*args, cores=cores)
        assert done.returncode == 0, done.stdout
        rules = re.findall(r"^(?:local)?rule (\w+):$", done.stdout, re.MULTILINE)
        return Counter(rule for rule in rules if rule not in ("all", "product"))

    def fail(self, *args):
        """Run to a failure with no traceback, and give the output."""
        done = self.snakemake(*args)
        assert done.returncode != 0, done.stdout
        assert "Traceback" not in done.stdout, done.stdout
        return done.stdout

    def table(self, name, experiment="e", results="results"):
        path = self.folder / results / experiment / f"{name}.csv"
        with path.open(encoding="utf-8", newline="") as stream:
            return list(csv.DictReader(stream))

    def accuracies(self, experiment="e", selection="validated"):
        rows = (row for row in self.table("summary", experiment) if row["selection"] == selection)
        return {row["method"]: float(row["accuracy_mean"]) for row in rows}
