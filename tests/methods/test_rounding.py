"""What is only an accident of how numbers are stored decides nothing."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist
from sklearn import datasets
from sklearn.preprocessing import normalize, scale

from tangentlab import DCV, DLLTSA, LDA, LLTSA, LPP, MLA, NPE, PCA, NearestManifold, ShrinkageLDA
from tangentlab.errors import InputError
from tangentlab.numerics.principal import eigenpairs

ROUNDINGS = {
    "float32": lambda X: X.astype(np.float32).astype(float),
    "float32 as text": lambda X: X.astype(np.float32).astype(str).astype(float),
    "6 digits": lambda X: np.char.mod("%g", X).astype(float),
    "3 decimals": lambda X: X.round(3),
    "4 decimals": lambda X: X.round(4),
    "6 decimals": lambda X: X.round(6),
}
SCALINGS = {"none": lambda X: X, "standard": scale, "unit": normalize}


def low_rank(random, n_samples=90, n_features=24, rank=5):
    y = np.arange(n_samples) % 3
    factors = random.normal(size=(n_samples, rank)) + 3 * np.eye(rank)[y]
    return factors @ random.normal(size=(rank, n_features)), y


def n_directions(X):
    return len(eigenpairs(X, None).values)


@pytest.mark.parametrize("scaling", SCALINGS)
@pytest.mark.parametrize("rounding", ROUNDINGS)
@pytest.mark.parametrize("shape", [(90, 24), (30, 200), (1500, 8), (40, 40)])
def test_rounding_adds_no_direction(random, shape, rounding, scaling):
    X = low_rank(random, *shape)[0]
    for exact in X, X + 40, X * np.geomspace(1, 100, shape[1]):
        expected = np.linalg.matrix_rank(scale(SCALINGS[scaling](exact)), tol=1e-8)
        assert n_directions(SCALINGS[scaling](ROUNDINGS[rounding](exact))) == expected


@pytest.mark.parametrize("model", [LLTSA(3, 12), LPP(3, 12), NPE(3, 12), LDA(), DCV()], ids=str)
@pytest.mark.parametrize("store", [np.float32, ROUNDINGS["6 decimals"]])
@pytest.mark.parametrize("n_features", [24, 150])
def test_rounded_samples_give_the_model_of_exact_ones(random, model, store, n_features):
    X, y = low_rank(random, n_features=n_features)
    new = X[60:].round(2)
    expected = model.fit(X[:60], y[:60]).transform(new)
    found = model.fit(store(X[:60]), y[:60]).transform(new)
    np.testing.assert_allclose(found, expected, atol=1e-3 * np.abs(expected).max())


@pytest.mark.parametrize("rounding", ["float32", "3 decimals"])
@pytest.mark.parametrize("n_features", [24, 150])
def test_a_feature_in_a_unit_below_the_others_rounding_stays(random, rounding, n_features):
    X, y = low_rank(random, n_features=n_features)[0], random.integers(2, size=90)
    small = 1e-8 * (y + 0.05 * random.normal(size=90))
    X = np.column_stack([ROUNDINGS[rounding](X), small])
    assert n_directions(X) == 6
    found = LDA(pca=None).fit(X[:60], y[:60]).transform(X[60:])[:, 0]
    assert abs(np.corrcoef(found, y[60:])[0, 1]) > 0.98


def test_weak_directions_above_the_rounding_stay(random):
    X = low_rank(random)[0]
    assert n_directions(X + 1e-4 * random.normal(size=X.shape)) == 24
    assert n_directions((X + 1e-2 * random.normal(size=X.shape)).round(4)) == 24
    assert n_directions((X + 1e-2 * low_rank(random, rank=3)[0]).round(4)) == 8


def test_whole_numbers_are_exact(random):
    start = random.integers(5000, size=(80, 1))
    assert n_directions(1.0 * start + random.integers(2, size=(80, 4))) == 4


def test_a_rounded_total_is_no_direction(random):
    parts = random.normal(size=(80, 4))
    assert n_directions(np.column_stack([parts, parts.sum(axis=1)]).round(3)) == 4


def test_codes_are_not_taken_for_rounding(random):
    flags = random.random(size=(90, 4)) < 0.1
    assert n_directions(np.column_stack([low_rank(random)[0].round(3), flags])) == 9


@pytest.mark.parametrize("scaling", SCALINGS)
@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer", "digits"])
def test_measured_data_keeps_every_direction(name, scaling):
    X = SCALINGS[scaling](getattr(datasets, f"load_{name}")().data)
    for part in X, X[::5], X[:25]:
        assert n_directions(part) == np.linalg.matrix_rank(part - part.mean(axis=0), tol=1e-10)


def test_the_principal_axes_of_rounded_samples_are_orthonormal(random):
    axes = PCA(5).fit(low_rank(random)[0].round(4)).components_
    np.testing.assert_allclose(axes @ axes.T, np.eye(5), atol=1e-10)


@pytest.mark.parametrize("model", [DLLTSA(), LLTSA(1, 3), MLA(), NearestManifold()], ids=str)
def test_tied_distances_give_the_same_result_in_any_unit(random, model):
    X, y = random.integers(3, size=(75, 5)).astype(float), np.arange(75) % 3

    def result(unit):
        model.fit(unit * X, y)
        if not hasattr(model, "transform"):
            return model.predict(unit * (X + 0.3))
        distances = pdist(model.transform(unit * (X + 0.3)))
        return distances / distances.max()

    np.testing.assert_allclose(result(0.1), result(1), atol=1e-6)


@pytest.mark.parametrize("model", [DLLTSA(), ShrinkageLDA(), LDA()], ids=str)
@pytest.mark.parametrize("value", [2.0, 0.1])
def test_identical_samples_are_named_as_the_fault(model, value):
    with pytest.raises(InputError, match="all training samples are the same"):
        model.fit(np.full((15, 3), value), np.arange(15) % 3)
