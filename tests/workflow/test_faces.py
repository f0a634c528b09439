"""The workflow on real faces, against published figures."""

import json

import pytest
from helpers import one_experiment
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from tangentlab import LLTSA, NDANE, load


def on_orl(shared_data, methods, n_train, repeats):
    split = {"files": str(shared_data / f"orl/splits/{n_train}Train"), "repeats": repeats}
    path = shared_data / "orl/ORL_32x32.mat"
    return one_experiment(path, methods, split=split, preprocess={"normalize": "unit"})


@pytest.mark.parametrize(("n_train", "baseline", "lltsa"), [(3, 77.02, 82.0), (5, 86.65, 90.0)])
@pytest.mark.slow
def test_orl_with_the_published_splits(project, shared_data, n_train, baseline, lltsa):
    project.configure(on_orl(shared_data, {"baseline": {}, "lltsa": {}}, n_train, 20))
    project.run(cores=2)
    assert project.accuracies()["baseline"] == pytest.approx(baseline, abs=0.005)
    assert project.accuracies()["lltsa"] >= lltsa


def test_the_workflow_and_the_estimators_predict_alike(project, shared_data, orl):
    grid = {"pca": [40, 60], "n_neighbors": [40, 60], "n_components": [20, 35]}
    methods = {"lltsa": grid, "ndane": {"n_neighbors": 2, "degree": [1, 2]}}
    project.configure(on_orl(shared_data, methods, 5, 1))
    project.run()
    X, y, train, test = orl
    chosen = {row["method"]: json.loads(row["params"]) for row in project.table("choices")}
    matcher = KNeighborsClassifier(1, metric=chosen["lltsa"].pop("metric"))
    estimators = {
        "lltsa": make_pipeline(LLTSA(**chosen["lltsa"]), matcher),
        "ndane": NDANE(**chosen["ndane"]),
    }
    for name, estimator in estimators.items():
        rows = [row for row in project.table("predictions") if row["method"] == name]
        assert [int(row["sample"]) - 1 for row in rows] == test.tolist()
        expected = estimator.fit(X[train], y[train]).predict(X[test])
        assert [int(row["predicted"]) for row in rows] == expected.tolist()


def test_ndane_at_full_resolution_straight_from_the_zip(project, shared_data):
    methods = {"ndane": {"n_neighbors": 5, "degree": 2, "reconstruct_training": False}}
    split = {"train_per_class": 5, "repeats": 1}
    project.configure(one_experiment(shared_data / "orl/att_faces.zip", methods, split=split))
    project.run()
    assert project.accuracies()["ndane"] > 88
    model = load(project.folder / "results/e/models/ndane.h5")
    assert (model.recipe["size"], len(model.classes)) == ((112, 92), 40)
