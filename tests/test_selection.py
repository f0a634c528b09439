import numpy as np
import pytest
from helpers import blobs
from sklearn.manifold import trustworthiness
from sklearn.metrics import accuracy_score, balanced_accuracy_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from tangentlab import LLTSA, KernelRidge
from tangentlab.data.kinds.table import Table
from tangentlab.errors import InputError
from tangentlab.evaluation.candidates import search_of
from tangentlab.evaluation.features import Features
from tangentlab.evaluation.folds import Fold
from tangentlab.evaluation.scores import Trustworthiness
from tangentlab.evaluation.selection import validate
from tangentlab.fitting.training import Training
from tangentlab.prepare.recipe import Recipe

RECIPES = [Recipe(Table(20), {"normalize": "standard"})]


def search(X, y, **grid):
    return search_of("lltsa", grid, RECIPES, [Training(X, y).shape])


def folds(X, y):
    features, rows = Features(RECIPES, lambda _: X, y), np.arange(len(X))
    return [(Fold(features, rows[rows % 3 != n]), rows[rows % 3 == n]) for n in range(3)]


def test_every_score_of_a_shared_sweep_is_that_of_a_pipeline_of_its_own():
    X, y = (part[8:] for part in blobs(size=20, spread=2))
    candidates = search(X, y, pca=[8, 15], n_neighbors=[9, 20], n_components=[2, 5, 7]).candidates
    scores = validate([folds(X, y)], candidates)[0].scores
    assert len(set(scores)) > 10
    for candidate, score in zip(candidates, scores, strict=True):
        settings, predicted = dict(candidate.settings), np.empty_like(y)
        matcher = KNeighborsClassifier(1, metric=settings.pop("metric"))
        for fold, held in folds(X, y):
            pipeline = make_pipeline(StandardScaler(), LLTSA(**settings), matcher)
            predicted[held] = pipeline.fit(X[fold.train], y[fold.train]).predict(X[held])
        assert score == pytest.approx(balanced_accuracy_score(y, predicted))


def test_ties_go_to_the_simplest_candidate():
    X, y = blobs(spread=0.01)
    candidates = search(X, y, pca=[3], n_neighbors=[30, 20], n_components=[3]).candidates
    validation = validate([folds(X, y)], candidates)[0]
    assert validation.scores == pytest.approx(1)
    assert candidates[validation.order[0]].settings["n_neighbors"] == 20


def test_impossible_grid_points_are_counted_and_none_left_is_an_error():
    X, y = blobs()
    found = search(X, y, pca=[10], n_neighbors=[5, 12], n_components=[2, 8], metric=["cosine"])
    assert (len(found.candidates), sum(found.left_out.values())) == (3, 1)
    with pytest.raises(InputError, match="n_neighbors of at least 10"):
        search(X, y, n_neighbors=[5], n_components=[8])


def test_a_candidate_that_fails_in_a_fold_is_left_out_with_its_reason():
    X, y = blobs()
    candidates = search(
        X, y, pca=[10], n_neighbors=[40, 10], n_components=[3], metric=["cosine"]
    ).candidates
    validation = validate([folds(X, y)], candidates)[0]
    assert validation.order == [1]
    assert "too large for 32 training samples" in validation.failures[0]


def test_a_grid_past_the_limit_is_refused():
    with pytest.raises(InputError, match="the limit is"):
        search(*blobs(), n_neighbors=list(range(3, 900)), n_components=list(range(1, 900)))


def test_trustworthiness_agrees_with_scikit_learn(random):
    X = random.normal(size=(90, 6))
    assert Trustworthiness(X)(X[:, :2]) == pytest.approx(
        trustworthiness(X, X[:, :2], n_neighbors=10)
    )


@pytest.mark.parametrize(("rare", "measure"), [(30, accuracy_score), (9, balanced_accuracy_score)])
def test_auto_chooses_by_plain_accuracy_unless_the_classes_are_very_unequal(rare, measure):
    X, y = (part[: 60 + rare] for part in blobs(size=60, spread=4))
    candidates = search_of("auto", {}, RECIPES, [Training(X, y).shape]).candidates
    scores, predicted = validate([folds(X, y)], candidates)[0].scores, np.empty_like(y)
    first = KernelRidge(1, 0.3, "l1_ranked", equal_priors=measure is balanced_accuracy_score)
    for fold, held in folds(X, y):
        pipeline = make_pipeline(StandardScaler(), first)
        predicted[held] = pipeline.fit(X[fold.train], y[fold.train]).predict(X[held])
    assert accuracy_score(y, predicted) != balanced_accuracy_score(y, predicted)
    assert scores[0] == pytest.approx(measure(y, predicted))
