"""The comparison methods on tables, against scikit-learn or their equations written out."""

import literal
import numpy as np
import pytest
import scipy.linalg
from helpers import blobs
from scipy.spatial.distance import cdist
from sklearn import decomposition
from sklearn.kernel_ridge import KernelRidge
from sklearn.manifold import LocallyLinearEmbedding
from sklearn.neighbors import KNeighborsClassifier

from tangentlab import DCV, KPCA, LDA, MLA, PCA, Baseline, NearestManifold
from tangentlab.errors import InputError
from tangentlab.fitting.training import Training
from tangentlab.methods.reconstruction import nearest_manifold

ALL, LABELS = blobs(size=16, n_features=60, spread=3)
X, y, NEW = ALL[::2], LABELS[::2], ALL[1::2]
MEAN_SQUARE = cdist(X, X, "sqeuclidean").mean()


def assert_equal_but_for_signs(found, expected):
    np.testing.assert_allclose(found * np.sign(found[0] * expected[0]), expected, atol=1e-8)


def scatters(X, y):
    means = np.array([X[y == label].mean(axis=0) for label in y])
    within, between = X - means, means - X.mean(axis=0)
    return within.T @ within, between.T @ between


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
def test_baseline_is_the_nearest_neighbour(metric):
    expected = KNeighborsClassifier(1, metric=metric).fit(X, y).predict(NEW)
    np.testing.assert_array_equal(Baseline(metric).fit(X, y).predict(NEW), expected)


def test_pca_is_scikit_learns():
    expected = decomposition.PCA(5).fit(X).transform(NEW)
    assert_equal_but_for_signs(PCA(5).fit(X).transform(NEW), expected)


def test_kpca_is_scikit_learns_with_gamma_relative_to_the_data():
    peer = decomposition.KernelPCA(5, kernel="rbf", gamma=0.5 / MEAN_SQUARE).fit(X)
    assert_equal_but_for_signs(KPCA(5, 0.5).fit(X).transform(NEW), peer.transform(NEW))


@pytest.mark.parametrize("model", [KPCA(5), MLA(5, 8)])
def test_kernel_methods_ignore_the_unit_and_a_large_offset(model):
    expected = model.fit(X).transform(NEW)
    found = model.fit(1e3 * X + 1e8).transform(1e3 * NEW + 1e8)
    np.testing.assert_allclose(found, expected, atol=1e-6)


def test_lda_solves_fishers_eigenproblem_after_pca():
    basis = literal.pca_basis(X.T, 10)
    within, between = scatters(X @ basis, y)
    expected = basis @ scipy.linalg.eigh(between, within)[1][:, ::-1]
    for found, wanted in zip(LDA(3, pca=10).fit(X, y).components_, expected.T[:3], strict=True):
        assert literal.degrees_between(found[:, None], wanted[:, None]) < 1e-6


def test_lda_with_one_sample_in_each_class_keeps_their_distances():
    found = LDA().fit_transform(X[::8], y[::8])
    np.testing.assert_allclose(cdist(found, found), cdist(X[::8], X[::8]), atol=1e-9)


def test_lda_refuses_more_components_than_the_classes_give():
    with pytest.raises(InputError, match="at most 3"):
        LDA(4).fit(X, y)


def test_dcv_is_pca_of_the_common_vectors():
    null = scipy.linalg.null_space(scatters(X, y)[0], rcond=1e-10)
    common = X[::8] @ null @ null.T
    expected = decomposition.PCA(3).fit(common).components_
    model = DCV().fit(X, y)
    assert_equal_but_for_signs(model.components_.T, expected.T)
    np.testing.assert_allclose(np.ptp(model.transform(X[y == 2]), axis=0), 0, atol=1e-9)


def test_dcv_without_a_null_space_keeps_the_least_within_class_scatter():
    expected = np.linalg.eigh(scatters(X[:, :8], y)[0])[1][:, :3]
    assert literal.degrees_between(DCV().fit(X[:, :8], y).components_.T, expected) < 1e-6


@pytest.mark.parametrize("ridge", [0, 0.1])
def test_mla_is_kernel_regression_onto_lle(ridge):
    Y = LocallyLinearEmbedding(n_neighbors=8, n_components=4).fit_transform(X)
    peer = KernelRidge(alpha=ridge, kernel="rbf", gamma=2 / MEAN_SQUARE).fit(X, Y)
    assert_equal_but_for_signs(MLA(4, 8, 2, ridge).fit(X).transform(NEW), peer.predict(NEW))


def test_mla_without_a_ridge_copes_with_duplicates():
    found = MLA(4, 8, ridge=0).fit(np.vstack([X, X[:3]])).transform(NEW)
    assert np.abs(found).max() < 1


def test_mla_on_a_graph_in_two_pieces_tells_them_apart_in_its_first_coordinate():
    side = np.repeat([-1, 1], 16)
    found = MLA(2, 5, gamma=100, ridge=0).fit_transform(X + 20 * side[:, None])
    assert_equal_but_for_signs(found[:, 0], side / np.sqrt(32))


def test_nearest_manifold_measures_to_the_plane_through_three_members():
    embedding = MLA(6, 8).fit(X)
    gallery, expected = embedding.transform(X), np.empty((len(NEW), 4))
    for i, point in enumerate(embedding.transform(NEW)):
        for label in range(4):
            members = gallery[y == label]
            a, b, c = members[np.argsort(np.linalg.norm(members - point, axis=1))[:3]]
            expected[i, label] = np.linalg.lstsq(np.c_[b - a, c - a], point - a)[1][0] ** 0.5
    found = nearest_manifold.fit(Training(X, y), 8, 6, 1.0, 1e-3).distances(NEW)
    np.testing.assert_allclose(found, expected, atol=1e-10)
    predicted = NearestManifold(6, 8).fit(X, y).predict(NEW)
    np.testing.assert_array_equal(predicted, expected.argmin(axis=1))
