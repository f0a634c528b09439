import numpy as np
import pytest
from helpers import blobs
from scipy.linalg import eigh
from scipy.spatial.distance import cdist
from scipy.stats import rankdata
from sklearn import kernel_ridge
from sklearn.covariance import shrunk_covariance
from sklearn.neighbors import NearestCentroid
from sklearn.preprocessing import normalize
from sklearn.utils.class_weight import compute_sample_weight

from tangentlab import Baseline, ShrinkageLDA
from tangentlab.catalogue.parts import FORMAT_1
from tangentlab.fitting.training import Training
from tangentlab.methods.discriminant.kernel_ridge import fit as fit_kernel_ridge
from tangentlab.methods.reconstruction import crc
from tangentlab.model import hdf5, parts


@pytest.mark.parametrize("n_features", [10, 90])
def test_crc_agrees_with_its_equations(n_features):
    X, y = blobs(n_features=n_features)
    A, labels, expected = normalize(X[::2]).T, y[::2], []
    for query in normalize(X[1::2]):
        code = np.linalg.solve(A.T @ A + 0.05 * np.eye(len(labels)), A.T @ query)
        parts = [(A[:, labels == c], code[labels == c]) for c in range(4)]
        expected.append([np.linalg.norm(query - a @ p) / np.linalg.norm(p) for a, p in parts])
    np.testing.assert_allclose(crc.fit(Training(X[::2], labels), 0.05).distances(X[1::2]), expected)


def test_kernel_ridge_agrees_with_scikit_learn():
    X, y = blobs()
    gamma = 2 / cdist(X[::2], X[::2], "sqeuclidean").mean()
    peer = kernel_ridge.KernelRidge(0.1, kernel="rbf", gamma=gamma)
    outputs = peer.fit(X[::2], np.eye(4)[y[::2]] - 0.25).predict(X[1::2]) + 0.25
    fitted = fit_kernel_ridge(Training(X[::2], y[::2]), gamma=2, ridge=0.1)
    np.testing.assert_allclose(fitted.distances(X[1::2]), cdist(outputs, np.eye(4)))


@pytest.mark.parametrize("size", [12, 600])
@pytest.mark.parametrize("balanced", [False, True])
def test_the_l1_kernel_and_class_weights_agree_with_scikit_learn(size, balanced):
    X, y = (part[size // 2 :] for part in blobs(size=size))
    train, labels = X[::2], y[::2]
    weights = compute_sample_weight("balanced" if balanced else None, labels)
    mean = np.average(np.eye(4)[labels], axis=0, weights=weights)
    gamma = 2 / cdist(train, train, "cityblock").mean()
    peer = kernel_ridge.KernelRidge(0.1, kernel="laplacian", gamma=gamma)
    outputs = peer.fit(train, np.eye(4)[labels] - mean, weights).predict(X[1::2]) + mean
    fitted = fit_kernel_ridge(Training(train, labels), 2, 0.1, "l1", balanced)
    np.testing.assert_allclose(fitted.distances(X[1::2]), cdist(outputs, np.eye(4)))


def test_equal_priors_pick_the_class_that_rises_most_above_its_share():
    X, y = (part[45:] for part in blobs(size=50, spread=4))
    shares, new = np.bincount(y) / len(y), blobs(size=30, spread=4)[0]
    peer = kernel_ridge.KernelRidge(1, kernel="rbf", gamma=1 / cdist(X, X, "sqeuclidean").mean())
    rises = peer.fit(X, np.eye(4)[y] - shares).predict(new)
    fitted = fit_kernel_ridge(Training(X, y), 1, 1, equal_priors=True)
    np.testing.assert_allclose(fitted.distances(new), cdist(rises + 1 / 4, np.eye(4)))


def test_the_ranked_kernel_is_the_l1_kernel_on_values_plus_their_training_ranks():
    X, y = blobs()
    X = np.exp(X / X.std()).round(1)  # skewed, and with ties
    ranks = np.sqrt(12) * X.std(axis=0) * rankdata(X, axis=0) / len(X)
    plain = fit_kernel_ridge(Training(X + ranks, y), 1, 0.1, "l1")
    ranked = fit_kernel_ridge(Training(X, y), 1, 0.1, "l1_ranked")
    np.testing.assert_allclose(ranked.distances(X[:5]), plain.distances((X + ranks)[:5]))
    beyond = X.max(axis=0, keepdims=True) + 1
    np.testing.assert_allclose(
        ranked.distances(beyond), plain.distances(beyond + ranks.max(axis=0))
    )


@pytest.mark.parametrize("kernel", ["gaussian", "l1", "l1_ranked"])
def test_only_the_l1_kernels_need_a_part_that_format_1_lacks(kernel, tmp_path):
    X, y = blobs()
    fitted = fit_kernel_ridge(Training(X, y), 1, 0.1, kernel, balanced=True)
    with hdf5.create(tmp_path / "model.h5") as file:
        parts.put(file, "model", fitted)
        name = file["model/regression/centres"].attrs["kind"]
        np.testing.assert_allclose(parts.get(file["model"]).distances(X), fitted.distances(X))
    assert (name in FORMAT_1) == (kernel == "gaussian")


def test_matching_by_class_means_agrees_with_scikit_learn():
    X, y = blobs(spread=4)
    expected = NearestCentroid().fit(X[::2], y[::2]).predict(X[1::2])
    assert (Baseline(match="mean").fit(X[::2], y[::2]).predict(X[1::2]) == expected).all()
    assert (Baseline().fit(X[::2], y[::2]).predict(X[1::2]) != expected).any()


def test_with_more_classes_than_features_the_discriminants_solve_fishers_problem():
    X, y = blobs(n_classes=30, size=4, n_features=6)
    means = np.array([X[y == label].mean(axis=0) for label in y])
    within, between = (len(X) * np.cov(part.T, bias=True) for part in (X - means, means))
    ratios, vectors = eigh(between, shrunk_covariance(within, 0.3))
    fitted = ShrinkageLDA().fit(X, y)
    np.testing.assert_allclose(fitted.eigenvalues_, ratios[::-1])
    np.testing.assert_allclose(np.abs(fitted.components_), np.abs(vectors.T[::-1]))
