"""`estimator:` entries, on the example of the docs."""

import html
import re

import numpy as np
import pytest
import yaml
from helpers import ROOT, blobs
from sklearn.cluster import KMeans
from sklearn.datasets import load_wine
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from tangentlab.config.parse import parse
from tangentlab.errors import InputError
from tangentlab.fitting import Training, closest, feasible, learn
from tangentlab.methods import borrowed
from tangentlab.stages.stored.splits import StoredSplits

CODE, CONFIG = re.findall(r"```\w+\n(.*?)```", (ROOT / "docs/own-method.md").read_text(), re.DOTALL)


def fitted(estimator, X, y, **given):
    training = Training(X, y)
    grid = {"estimator": [estimator]} | {key: [value] for key, value in given.items()}
    return learn(borrowed, training, feasible(borrowed, training.shape, grid)[0][0])


@pytest.mark.slow
def test_it_is_searched_as_by_scikit_learn_reruns_alone_and_owns_its_faults(project):
    (mine := project.folder / "mine.py").write_text(CODE)
    project.configure(yaml.safe_load(CONFIG))
    project.run(cores=2)
    results, (X, y) = project.folder / "results", load_wine(return_X_y=True)
    scores = []
    for split in StoredSplits(*results.glob("cache/split/*.h5")).numbered():
        peer, folds = make_pipeline(StandardScaler(), SVC()), PredefinedSplit(split.fold)
        search = GridSearchCV(peer, {"svc__C": [1, 10]}, scoring="balanced_accuracy", cv=folds)
        search.fit(X[split.train], y[split.train])
        scores.append(np.mean(search.predict(X[split.test]) == y[split.test]))
    assert project.accuracies("wine")["svm"] == pytest.approx(100 * np.mean(scores), abs=0.01)
    assert [path.name for path in results.glob("wine/models/*")] == ["lda.h5"]
    page = html.unescape((results / "report.html").read_text())
    assert re.search(r"sklearn\.svm\.SVC\(C=10?, gamma='scale'\)", page)
    assert not project.run()

    mine.write_text(CODE.replace("-self.count :", ": self.count"))
    counts = project.run("--until", "summarize", "train")
    assert counts == {"fit": 1, "evaluate": 1, "train": 1, "summarize": 1}

    mine.write_text(CODE.replace("X.var(", "X.varr("))
    assert re.search(r"mine\.Loudest raised AttributeError.*line 12 of .*mine\.py", project.fail())


@pytest.mark.parametrize("n_classes", [2, 4])
@pytest.mark.parametrize("name", ["svm.SVC", "tree.DecisionTreeClassifier"])
def test_a_classifier_answers_as_it_does_alone(name, n_classes):
    X, y = blobs(n_classes, 30, spread=4)
    model = fitted(f"sklearn.{name}", X[::2], y[::2])
    alone = type(model.classifier.fitted)(random_state=0).fit(X[::2], y[::2])
    np.testing.assert_array_equal(closest(model.distances(X[1::2])), alone.predict(X[1::2]))


def test_a_transformer_that_also_predicts_is_followed_by_matching():
    X, y = blobs()
    model = fitted("sklearn.cluster.KMeans", X, y, params="{'n_clusters': 3}")
    np.testing.assert_allclose(model.transform(X), KMeans(3, random_state=0).fit_transform(X))
    np.testing.assert_array_equal(closest(model.distances(X)), y)


@pytest.mark.parametrize(
    ("name", "given", "message"),
    [
        ("sklearn.svm.Absent", {}, "sklearn.svm.Absent raised AttributeError"),
        ("sklearn.svm.SVC", {"params": "{'c': 1}"}, "unexpected keyword argument 'c'"),
        ("sklearn.svm.SVC", {"metric": "cosine"}, "under params"),
        ("sklearn.manifold.TSNE", {}, "neither predict nor transform"),
    ],
)
def test_what_cannot_serve_is_named(name, given, message):
    with pytest.raises(InputError, match=message):
        fitted(name, *blobs(), **given)


@pytest.mark.parametrize(
    ("entry", "message"),
    [({"estimator": "SVC"}, "with its module"), ({"estimator": "a.B", "params": 3}, "as keys")],
)
def test_a_wrong_entry_is_named(entry, message):
    config = yaml.safe_load(CONFIG)
    config["experiments"]["wine"]["methods"]["svm"] = entry
    with pytest.raises(InputError, match=f"svm.*{message}"):
        parse(config)
