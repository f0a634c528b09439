"""Nothing that is learned or chosen sees a test sample."""

import h5py
import numpy as np
import pandas as pd
from helpers import blobs, one_experiment
from scipy.io import savemat

from tangentlab.catalogue.steps import STEPS

METHODS = {"pca": {}, "lltsa": {}, "ndane": {}}


def learned(project):
    """Every array and number that the pca, graph and fit stages stored."""
    found = {}
    for stage in ("pca", "graph", "fit"):
        for path in (project.folder / "results/cache" / stage).glob("*.h5"):

            def note(name, node, path=path):
                value = np.asarray(node[()]).tobytes() if isinstance(node, h5py.Dataset) else None
                found[path, name] = value, {k: v for k, v in node.attrs.items() if k != "seconds"}

            with h5py.File(path) as file:
                file.visititems(note)
    return found


def images(random, labels):
    return random.normal(size=(8, 6, 6))[labels] + random.normal(size=(len(labels), 6, 6))


def table(random, labels):
    return images(random, labels).reshape(len(labels), -1)[:, :20]


def signals(random, labels):
    return np.sin(0.3 * labels[:, None] * np.arange(64)) + random.normal(size=(len(labels), 64))


def write_table(path, samples, labels):
    """With gaps in the first columns, and a category, that all follow from the values."""
    frame = pd.DataFrame(samples).add_prefix("x")
    frame.iloc[:, :3] = frame.iloc[:, :3].mask(frame.iloc[:, 3:6].to_numpy() > 1)
    frame["x6"] = frame["x6"].mask(frame["x7"] > 20)
    words = np.array(["a", "cold", "warm", "z"])[np.digitize(samples[:, 8], [-20, 0, 20])]
    frame.assign(site=words, label=labels).to_csv(path, index=False)


def write(folder, kind, samples, labels):
    if kind == "table":
        write_table(folder / "table.csv", samples, labels)
        return "table.csv"
    np.savez(folder / f"{kind}.npz", X=samples, y=labels)
    return f"{kind}.npz"


# For each kind of data that a step can ask for, samples of that kind.
SAMPLES = {"table": table, "images": images, "signals": signals, "spectra": table}


def entries(kind):
    """Every step that learns or copies, as declared; `auto`; and the stages that methods share."""
    steps = [s for s in STEPS if (s.learns or s.copies) and kind in (s.kinds or SAMPLES)]
    tried = {step.key: [] for step in steps}
    for step in steps:
        tried[step.key].append(step.value if isinstance(step.value, str) else 1)
    each = {key: {"method": "pca", "preprocess": {key: values}} for key, values in tried.items()}
    return each | {"auto": {}} | ({"lltsa": {}, "ndane": {}} if kind == "table" else {})


def test_changing_the_test_samples_changes_no_model_no_choice_and_no_threshold(project, random):
    assert {kind for step in STEPS for kind in step.kinds} <= SAMPLES.keys()
    labels, config = np.repeat(np.arange(8), 8), {"datasets": {}, "experiments": {}}
    data = {kind: make(random, labels) for kind, make in SAMPLES.items()}
    (project.folder / "splits").mkdir()
    sides = {"trainIdx": np.arange(1, 65, 2), "testIdx": np.arange(2, 65, 2)}
    savemat(project.folder / "splits/1.mat", sides)
    for kind in data:
        config["datasets"][kind] = {
            "path": write(project.folder, kind, data[kind], labels),
            "kind": kind,
        }
        config["experiments"][kind] = {
            "dataset": kind,
            "split": {"files": "splits", "inner_folds": 2},
            "open_set": {"false_accept_rate": 0.2},
            "methods": entries(kind),
        }
    project.configure(config)
    fits, before = project.run("--until", "fit")["fit"], learned(project)
    parts = {attrs.get("kind") for _, attrs in before.values()}
    assert {"learned.Standardise", "tables.Fill", "tables.OneHot"} <= parts
    assert sum("threshold" in attrs for _, attrs in before.values()) == fits

    labels[1::2] = random.permutation(labels[1::2])
    for kind, samples in data.items():
        samples[1::2] = 50 * random.normal(size=samples[1::2].shape)
        write(project.folder, kind, samples, labels)
    assert project.run("--until", "fit")["fit"] == fits
    assert learned(project) == before


def test_shuffled_labels_score_at_chance(project, random):
    X, y = blobs(size=60, spread=0.5)
    np.savez(project.folder / "shuffled.npz", X=X, y=random.permutation(y))
    project.configure(one_experiment("shuffled.npz", METHODS, split={"folds": 3}))
    project.run("--until", "summarize")
    # Chance is 25%, and 240 samples give a standard error of 2.8 points.
    assert all(abs(accuracy - 25) < 8.4 for accuracy in project.accuracies().values())


def test_in_cross_validation_a_split_chooses_alike_whatever_its_test_samples_and_batch(project):
    X, y = project.write_blobs(size=20, spread=2)
    config = one_experiment("blobs.npz", {"lltsa": {}, "auto": {}}, split={"folds": 5})

    def choices():
        project.configure(config)
        project.run("--until", "summarize")
        return [(r["split"], r["params"], r["inner_score"]) for r in project.table("choices")]

    before = choices()
    tested = [int(row["sample"]) - 1 for row in project.table("predictions") if row["split"] == "2"]
    X[tested] *= -50
    np.savez(project.folder / "blobs.npz", X=X, y=y)
    config["splits_per_job"] = 3
    after = choices()
    assert [each for each in after if each[0] == "2"] == [each for each in before if each[0] == "2"]
    assert after != before
