"""From a few labels to a model, proposals and a report."""

import h5py
import numpy as np
import pytest
from helpers import blobs, one_experiment

import tangentlab


@pytest.mark.slow
def test_a_run_that_measures_nothing_proposes_classes_and_takes_corrections(project):
    X, y = blobs(3, 20, 6, spread=0.3)
    lines = (f"r{n},{','.join(map(str, X[n]))},{'' if n % 20 else 'abc'[y[n]]}" for n in range(60))
    (project.folder / "t.csv").write_text("\n".join(["id,p,q,r,s,t,u,label", *lines]))
    config = one_experiment("t.csv", {"baseline": {}, "auto": {}}, split="none")
    project.configure(config)
    assert not {"fit", "evaluate"} & project.run().keys()
    page = (project.folder / "results/report.html").read_text()
    assert "accuracy is unknown" in page and "uncalibrated" in page and "that auto gives" in page
    proposed = project.table("proposed")
    truth = {f"r{n}": "abc"[y[n]] for n in range(60) if n % 20}
    assert {row["sample"]: row["predicted"] for row in proposed} == truth
    sureness = [float(row["probability"]) for row in proposed]
    assert sureness == sorted(sureness) and sureness[0] < sureness[-1]
    path = project.folder / "results/e/models/auto.h5"
    assert tangentlab.load(path).predict(X).tolist() == ["abc"[label] for label in y]
    assert tangentlab.load(path).params["method"] == "semi_lltsa"
    with h5py.File(path) as model:
        assert model.attrs["format_version"] == 1

    table = project.folder / "results/e/proposed.csv"
    (project.folder / "checked.csv").write_text("".join(table.read_text().splitlines(True)[:4]))
    table.write_text(edited := table.read_text() + "a remark\n")
    config["datasets"]["data"]["corrections"] = "checked.csv"
    project.configure(config)
    project.run()
    left = {row["sample"] for row in project.table("proposed")}
    assert left == {row["sample"] for row in proposed[3:]}
    assert [kept.read_text() for kept in table.parent.glob("*.bak")] == [edited]


@pytest.mark.slow
def test_the_score_from_the_labels_alone_is_that_of_a_run_without_the_other_samples(project):
    X, y = blobs(4, 20, 10, spread=1.5)
    train, known = np.arange(80) % 4 > 0, np.arange(80) % 20 < 4
    files = {
        "all": (X[train], np.where(known, y, np.nan)[train]),
        "few": (X[train & known], y[train & known]),
        "test": (X[~train], y[~train]),
    }
    for name, (samples, labels) in files.items():
        np.savez(project.folder / f"{name}.npz", X=samples, y=labels)
    rest = {"split": {"test": "test"}, "methods": {"semi_lltsa": {}}}
    datasets = {name: {"path": f"{name}.npz"} for name in files}
    experiments = {name: {"dataset": name} | rest for name in ("all", "few")}
    project.configure({"datasets": datasets, "experiments": experiments})
    project.run()
    both, few = (project.table("summary", name)[0] for name in experiments)
    assert both["labels_alone_mean"] == few["accuracy_mean"] != both["accuracy_mean"]
    assert few["labels_alone_mean"] == ""
    assert "<th>Labels alone</th>" in (project.folder / "results/report.html").read_text()
    assert len(project.table("proposed", "all")) == 48
