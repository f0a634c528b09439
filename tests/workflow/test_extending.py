"""A method and a step are each one file and one line. These are the examples of the docs."""

import json
import re
import subprocess
import sys

import h5py
import numpy as np
from helpers import ROOT, one_experiment

PAGE = (ROOT / "docs/reference/extending.md").read_text()


def shown(name):
    """The block of Python that opens with this file's name."""
    return re.search(rf"```python\n# {re.escape(name)}\n(.*?)```", PAGE, re.DOTALL)[1]


def test_a_new_method_and_a_new_learned_step_run_to_a_prediction(project):
    package = project.use_own_source()
    for name in "methods/subspace/medians.py", "prepare/ranges.py":
        (package / name).write_text(shown(name))
    for name, before in ("catalogue/methods.py", "]}\n"), ("catalogue/steps.py", "]\n# fmt: on"):
        (line,) = shown(name).splitlines()
        text = (package / name).read_text()
        (package / name).write_text(text.replace(f"\n{before}", f"\n    {line}\n{before}"))

    X, y = project.write_blobs(spread=2)
    np.save(project.folder / "new.npy", new := X + 1)
    entry = {"power": 1, "preprocess": {"normalize": "range"}}
    project.configure(one_experiment("blobs.npz", {"medians": entry}))
    project.run()
    assert project.accuracies()["medians"] > 50

    model = project.folder / "results/e/models/medians.h5"
    with h5py.File(model) as file:
        assert file.attrs["format_version"] == 2
        assert json.loads(file.attrs["params"]) == {"power": 1.0}
    command = [sys.executable, "-m", "tangentlab.cli", "predict", model, "new.npy"]
    printed = subprocess.check_output(
        command, cwd=project.folder, env=project.environment, text=True
    )
    medians = np.array([np.median(X[y == label], axis=0) for label in range(4)])
    expected = (np.abs(new[:, None] - medians) / np.ptp(X, axis=0)).sum(axis=2).argmin(axis=1)
    assert [int(row.split(",")[1]) for row in printed.splitlines()[1:]] == expected.tolist()
