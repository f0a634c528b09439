import numpy as np
import pytest
from helpers import blobs
from sklearn.datasets import load_digits
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer
from sklearn.utils.estimator_checks import parametrize_with_checks
from threadpoolctl import threadpool_info, threadpool_limits

import tangentlab
from tangentlab import LLTSA, NDANE, NPE, Auto
from tangentlab.catalogue.methods import METHODS
from tangentlab.errors import InputError

X, y = load_digits(return_X_y=True)
SPECS = [spec for spec in METHODS.values() if spec.estimator and not spec.chooses]
CLASSES = [getattr(tangentlab, spec.estimator) for spec in SPECS]


@parametrize_with_checks([*(cls() for cls in CLASSES), NPE(supervised=True), Auto()])
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


@pytest.mark.parametrize("spec", SPECS, ids=lambda spec: spec.name)
def test_an_estimator_has_its_methods_settings_and_their_checks(spec):
    cls = getattr(tangentlab, spec.estimator)
    parameters = cls().get_params().keys() - {"image_shape"}
    unused = {"match"} if hasattr(cls, "predict") else {"metric", "match"}
    assert parameters == spec.settings.keys() - (unused if spec.projects else set())
    for name in parameters:
        with pytest.raises(InputError, match=f"{name}: .*-1"):
            cls(**{name: -1}).fit(X[:50], y[:50])


@pytest.mark.parametrize("n_features", [3, 48])
@pytest.mark.parametrize("cls", CLASSES)
def test_the_fitted_settings_fit_alike_and_the_array_may_change_afterwards(cls, n_features):
    rows, labels = blobs(n_features=n_features)
    given = rows.copy()
    model = cls().fit(given, labels)
    apply = "transform" if hasattr(model, "transform") else "predict"
    given[:] = given[::-1].copy()
    again = cls(**model.settings_).fit(rows, labels)
    np.testing.assert_array_equal(getattr(model, apply)(rows), getattr(again, apply)(rows))


def test_an_image_method_without_labels_transforms_but_does_not_predict():
    model = tangentlab.TwoDPCA(2, image_shape=(8, 8)).fit(X, y).fit(X)
    assert model.transform(X).shape == (len(X), 16)
    with pytest.raises(NotFittedError, match="labels"):
        model.predict(X)


@pytest.mark.parametrize(
    ("shape", "message"),
    [((7, 7), "49 pixels"), ((64,), "not a size"), ((-8, -8), "not a size"), ((8.0, 8), "not a")],
)
def test_a_wrong_image_shape_is_named(shape, message):
    with pytest.raises(InputError, match=message):
        tangentlab.B2DPCA(image_shape=shape).fit(X, y)


def test_grid_search_prefers_the_useful_dimension():
    pipeline = make_pipeline(Normalizer(), LLTSA(), KNeighborsClassifier(1))
    search = GridSearchCV(pipeline, {"lltsa__n_components": np.array([1, 15])}, cv=3)
    assert search.fit(X[:300], y[:300]).best_params_ == {"lltsa__n_components": 15}


def test_grid_search_over_ndane():
    search = GridSearchCV(
        make_pipeline(Normalizer(), NDANE()), {"ndane__n_neighbors": [1, 4]}, cv=3
    )
    assert search.fit(X[:600], y[:600]).score(X[600:], y[600:]) > 0.88


@pytest.mark.parametrize(
    "result",
    [
        lambda: LLTSA(10, 20, pca=None).fit_transform(X),
        lambda: LLTSA(10, 20, pca=None).fit_transform(X[:900]),
        lambda: NDANE().fit(X[:900], y[:900]).residuals(X[900:]),
    ],
)
def test_one_thread_and_two_give_the_same_bits_despite_tied_distances(result, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    with threadpool_limits(1):
        one = result()
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    with threadpool_limits(2):
        two = result()
        assert {library["num_threads"] for library in threadpool_info()} == {2}
    np.testing.assert_array_equal(one, two)
