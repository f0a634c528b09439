"""`auto`, augmentation and the open set."""

import json

import numpy as np
import pytest
from helpers import blobs, one_experiment
from sklearn.datasets import load_breast_cancer, load_wine
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from tangentlab import load


@pytest.mark.slow
def test_auto_on_faces_says_what_it_chose_and_gives_a_model(project, shared_data, orl):
    split = {"files": str(shared_data / "orl/splits/3Train"), "repeats": 2}
    project.configure(one_experiment(shared_data / "orl/ORL_32x32.mat", {"auto": {}}, split=split))
    project.run(cores=2)
    (row,) = project.table("summary")
    assert row["selection"] == "validated"
    assert float(row["accuracy_mean"]) >= 96
    assert {"method", "features", "illumination", "augment"} <= json.loads(row["params"]).keys()
    X, y, _, _ = orl
    assert (load(project.folder / "results/e/models/auto.h5").predict(X) == y.astype(str)).all()


@pytest.mark.parametrize("loader", [load_wine, load_breast_cancer])
@pytest.mark.slow
def test_auto_on_tables_keeps_up_with_a_tuned_svm(project, loader):
    X, y = loader(return_X_y=True)
    np.savez(project.folder / "table.npz", X=X, y=y)
    project.configure(one_experiment("table.npz", {"auto": {}}, split={"folds": 5}))
    project.run()
    rows, scores = project.table("predictions"), []
    for split in "12345":
        test = np.isin(
            np.arange(len(y)) + 1, [int(r["sample"]) for r in rows if r["split"] == split]
        )
        grid = {"svc__C": [0.1, 1, 10, 100], "svc__gamma": [1e-3, 1e-2, 0.1]}
        search = GridSearchCV(make_pipeline(StandardScaler(), SVC()), grid)
        scores.append(100 * search.fit(X[~test], y[~test]).score(X[test], y[test]))
    assert project.accuracies()["auto"] >= np.mean(scores) - 1


def test_copies_of_an_image_never_straddle_a_fold(project, random):
    """Smooth noise with random labels: only a held-out image's own copy could give it away."""
    images = random.normal(size=(120, 12, 12)).cumsum(axis=1).cumsum(axis=2)
    np.savez(project.folder / "noise.npz", X=images, y=np.arange(120) % 4)
    methods = {"baseline": {"metric": ["euclidean", "cosine"]}}
    project.configure(one_experiment("noise.npz", methods, preprocess={"augment": "both"}))
    project.run()
    for row in project.table("choices"):
        assert float(row["inner_score"]) < 45
        assert float(row["test_score"]) < 45


def test_strangers_are_accepted_at_the_rate_that_was_asked_for(project):
    X, y = blobs(n_classes=100, size=12, n_features=30, spread=0.5)
    np.savez(project.folder / "people.npz", X=X[:720], y=y[:720])
    split, open_set = {"train_per_class": 6, "repeats": 5}, {"false_accept_rate": 0.1}
    methods = {"shrinkage_lda": {"shrinkage": 0.5}}
    project.configure(one_experiment("people.npz", methods, split=split, open_set=open_set))
    project.run()
    row = project.table("summary")[0]
    assert 5 < float(row["false_accept_mean"]) < 15
    assert float(row["open_set_accuracy_mean"]) > 95
    model = load(project.folder / "results/e/models/shrinkage_lda.h5")
    assert 0.05 < np.mean(model.predict(X[720:]) != "unknown") < 0.15
