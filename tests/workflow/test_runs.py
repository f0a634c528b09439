import csv
import json
import subprocess
import sys

import h5py
import numpy as np
import pytest
from helpers import ROOT, blobs, one_experiment, write_images
from sklearn.datasets import load_digits
from sklearn.neighbors import KNeighborsClassifier

import tangentlab
from tangentlab import load
from tangentlab.csv_output import write_numbers


def test_outputs_and_a_log_for_every_job(project):
    write_images(project.folder / "faces", size=8)
    methods = {"lltsa": {}, "ndane": {}}
    project.configure(one_experiment("faces", methods, preprocess={"size": ["8x6", "6x5"]}))
    planned = project.run("--dry-run")
    assert project.run() == planned
    results = project.folder / "results"
    assert {rule: len(list((results / "logs" / rule).iterdir())) for rule in planned} == planned
    assert not list(results.rglob("*.draft"))

    summary = project.table("summary")
    assert [(row["method"], row["selection"]) for row in summary] == [
        (method, selection) for method in methods for selection in ("validated", "best_on_test")
    ]
    assert json.loads(summary[0]["params"])["size"] in ("8x6", "6x5")
    rows = [row for row in project.table("predictions") if row["method"] == "lltsa"]
    assert len({row["sample"] for row in rows}) == 24
    hits = np.mean([row["label"] == row["predicted"] for row in rows])
    assert abs(100 * hits - float(summary[0]["accuracy_mean"])) < 1e-5
    assert len(project.table("embeddings/lltsa")) == 24
    assert load(results / "e/models/ndane.h5").classes == ["s1", "s2", "s3"]


@pytest.mark.slow
def test_one_core_and_two_give_the_same_predictions(project):
    X, y = load_digits(return_X_y=True)
    np.savez(project.folder / "digits.npz", X=X[:400], y=y[:400])
    lltsa = {"pca": 40, "n_neighbors": 20, "n_components": [8, 16]}
    methods = {"baseline": {}, "lltsa": lltsa, "ndane": {"n_neighbors": 3, "degree": 2}}
    project.configure(one_experiment("digits.npz", methods, preprocess={"normalize": "none"}))
    project.run(cores=1)
    project.run("--config", "results=two", "--set-threads", "fit=2", "evaluate=2", cores=2)
    assert project.table("predictions") == project.table("predictions", results="two")


def test_another_data_set_as_the_test_part(project):
    X, y = blobs(spread=2)
    np.savez(project.folder / "a.npz", X=X[::2], y=y[::2])
    np.savez(project.folder / "b.npz", X=X[1::2], y=y[1::2])
    config = one_experiment(
        "a.npz",
        {"baseline": {}, "pca": {"n_components": 2}},
        split={"test": "b"},
        preprocess={"normalize": "none"},
    )
    config["datasets"]["b"] = {"path": "b.npz"}
    project.configure(config)
    project.run()
    expected = KNeighborsClassifier(1).fit(X[::2], y[::2]).predict(X[1::2]).astype(str).tolist()
    assert [row["predicted"] for row in project.table("predictions")[:24]] == expected
    assert len({row["sample"] for row in project.table("embeddings/pca")}) == 48
    assert (
        load(project.folder / "results/e/models/baseline.h5").predict(X[1::2]).tolist() == expected
    )


def test_embeddings_keep_names_as_text_and_numbers_to_the_last_bit(tmp_path):
    numbers = np.array([[0.1 + 0.2, -1e-300, 3], [np.nan, 1e22, -0.5]])
    write_numbers(tmp_path / "e.csv", list("abcde"), [("=1+1", ""), ('x,"\ny', "NaN")], numbers)
    with (tmp_path / "e.csv").open(newline="") as stream:
        rows = list(csv.reader(stream))[1:]
    assert [row[:2] for row in rows] == [["'=1+1", ""], ['x,"\ny', "NaN"]]
    assert rows[1][2] == ""
    np.testing.assert_array_equal([[float(c or "nan") for c in row[2:]] for row in rows], numbers)


@pytest.mark.slow
def test_a_large_default_grid_is_rough_only_where_it_is_not_chosen(project):
    X, y = blobs(size=350, spread=3)
    noise = np.random.default_rng(0).normal(size=(len(X), 15))
    np.savez(project.folder / "blobs.npz", X=np.hstack([X, noise]), y=y)
    methods = {"default": {"method": "lltsa"}, "given": {"method": "lltsa", "ridge": 0}}
    split = {"train_fraction": 0.8, "repeats": 1}
    project.configure(one_experiment("blobs.npz", methods, split=split))
    project.run("--until", "summarize")
    with h5py.File(next(project.folder.glob("results/cache/summarize/*.h5"))) as file:
        default, given = (file[f"{entry}/splits/0/grid"][()] for entry in (0, 1))
        chosen, candidates = file["0/splits/0/chosen"][()], json.loads(file["0/search"][()])
    sizes = np.array([each["settings"]["pca"] for each in candidates["candidates"]])
    np.testing.assert_array_equal(default[sizes == sizes[chosen]], given[sizes == sizes[chosen]])
    assert 0 < np.nanmax(np.abs(default - given)) < 0.1


def test_a_configfile_replaces_the_default_one(project):
    project.write_blobs()
    project.configure(one_experiment("blobs.npz", {"baseline": {}}))
    (project.folder / "config.yaml").rename(project.folder / "mine.yaml")
    (project.folder / "config.yaml").write_text((ROOT / "config.yaml").read_text())
    assert project.run("--dry-run", "--configfile", "mine.yaml")["fit"] == 1


def test_a_bad_key_or_path_stops_the_run_before_any_job(project):
    project.configure(one_experiment("absent.npz", {"lltsa": {"n_neighbours": 5}}))
    assert "Did you mean 'n_neighbors'?" in project.fail()
    project.configure(one_experiment("absent.npz", {"lltsa": {}}))
    assert "datasets.data: cannot read absent.npz" in project.fail()
    assert not (project.folder / "results").exists()


def test_settings_that_the_data_rules_out_stop_the_run_before_any_fit(project):
    project.write_blobs()
    methods = {"baseline": {}, "lltsa": {"n_neighbors": 10, "n_components": 12}}
    project.configure(one_experiment("blobs.npz", methods))
    assert "experiments.e.methods.lltsa: n_neighbors=10 is too small" in project.fail()
    assert not list(project.folder.glob("results/cache/fit/*"))


def test_the_report_names_an_outlier_and_says_when_defaults_were_used(project):
    X, y = blobs(n_classes=16, size=3, n_features=6)
    X[20, 2] = 1e3
    np.savez(project.folder / "outlier.npz", X=X, y=y)
    methods = {"lltsa": {"n_components": 5, "pca": None, "n_neighbors": 10}}
    split = {"train_per_class": 1, "repeats": 1}
    project.configure(
        one_experiment("outlier.npz", methods, split=split, preprocess={"normalize": "none"})
    )
    project.run()
    page = " ".join((project.folder / "results/report.html").read_text().split())
    assert "sample 21 holds over half" in page
    assert "default settings were used" in page


def test_planning_imports_no_numeric_library():
    code = "import sys, tangentlab.planning.workflow; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_default_grids_work_with_three_samples_in_a_class(project):
    project.write_blobs(n_classes=10, size=3, n_features=40, spread=0.3)
    project.configure(one_experiment("blobs.npz", {"lltsa": {}, "lpp": {}}, split={"folds": 3}))
    project.run("--until", "summarize")
    assert all(float(row["inner_score"]) > 50 for row in project.table("choices"))


def test_after_five_folds_the_kept_model_has_their_usual_choice_and_all_samples(project):
    X, y = project.write_blobs(size=20, spread=2)
    grid = {"n_components": [1, 3], "metric": "euclidean"}
    project.configure(one_experiment("blobs.npz", {"pca": grid}, split={"folds": 5}))
    assert project.run("results/e/models/pca.h5")["fit"] == 1
    project.run("--until", "summarize")
    model = tangentlab.load(project.folder / "results/e/models/pca.h5")
    assert model.params == json.loads(project.table("summary")[0]["params"])
    assert model.predict(X).tolist() == y.astype(str).tolist()
    assert model.calibration.held_out == len(X)
