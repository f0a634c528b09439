"""The methods on matrices of pixels, against their equations written out."""

import numpy as np
import pytest
import scipy.linalg
from helpers import blobs
from scipy.spatial.distance import cdist
from sklearn.decomposition import PCA, KernelPCA
from sklearn.kernel_ridge import KernelRidge

from tangentlab.errors import InputError
from tangentlab.fitting.grids import feasible
from tangentlab.fitting.training import Shape, Training
from tangentlab.methods.image import (
    bilateral_pca_2d,
    kernel_pca_2d,
    modular_pca,
    pca_2d,
    super_resolution,
)

SIZE = (9, 6)
ALL, LABELS = blobs(size=12, n_features=54)
X, y, NEW = ALL[::2], LABELS[::2], ALL[1::2]
IMAGES, NEW_IMAGES = X.reshape(-1, *SIZE), NEW.reshape(-1, *SIZE)


def distances(method, **settings):
    return method.fit(Training(X, y, SIZE), **settings).distances(NEW)


def to_nearest_member(queries, gallery, distance):
    pairs = np.array([[distance(a, b) for b in gallery] for a in queries])
    return np.column_stack([pairs[:, y == label].min(axis=1) for label in range(4)])


def summed_columns(a, b):
    return np.linalg.norm(a - b, axis=0).sum()


def leading(matrix, count):
    return np.linalg.eigh(matrix)[1][:, ::-1][:, :count]


def test_2dpca_sums_column_distances_of_the_projected_images():
    axes = leading(sum(A.T @ A for A in IMAGES - IMAGES.mean(axis=0)), 3)
    expected = to_nearest_member(NEW_IMAGES @ axes, IMAGES @ axes, summed_columns)
    np.testing.assert_allclose(distances(pca_2d, n_components=3), expected)


def test_b2dpca_ends_where_each_side_is_the_best_for_the_other():
    centred = IMAGES - IMAGES.mean(axis=0)
    right = leading(sum(A.T @ A for A in centred), 3)
    for _ in range(200):
        left = leading(sum(A @ right @ right.T @ A.T for A in centred), 3)
        right = leading(sum(A.T @ left @ left.T @ A for A in centred), 3)
    expected = to_nearest_member(
        left.T @ NEW_IMAGES @ right, left.T @ IMAGES @ right, lambda a, b: np.linalg.norm(a - b)
    )
    np.testing.assert_allclose(distances(bilateral_pca_2d, n_components=3), expected, rtol=1e-3)


def test_k2dpca_with_every_row_as_a_landmark_is_kernel_pca_of_the_rows():
    rows = X.reshape(-1, 6)
    gamma = 0.5 / cdist(rows, rows, "sqeuclidean").mean()
    peer = KernelPCA(3, kernel="rbf", gamma=gamma, eigen_solver="dense").fit(rows)
    mapped = ([peer.transform(A) for A in images] for images in (NEW_IMAGES, IMAGES))
    found = distances(kernel_pca_2d, n_components=3, gamma=0.5, landmarks=1000)
    np.testing.assert_allclose(found, to_nearest_member(*mapped, summed_columns))


def test_k2dpca_keeps_only_as_many_training_rows_as_it_has_landmarks():
    (step,) = kernel_pca_2d.fit(Training(X, y, SIZE), 3, 1.0, 20).steps
    assert (cdist(step.row_map.centres.points, X.reshape(-1, 6)) == 0).sum() == 20


def test_modular_pca_compares_block_weights_with_class_means():
    def parts(images):
        return np.array(
            [[A[r : r + 4, c : c + 3].ravel() for r in (0, 4) for c in (0, 3)] for A in images]
        )

    basis = PCA(5).fit(parts(IMAGES).reshape(-1, 12))
    known, new = (np.array([basis.transform(p) for p in parts(i)]) for i in (IMAGES, NEW_IMAGES))
    expected = [[np.abs(w - known[y == c].mean(axis=0)).mean() for c in range(4)] for w in new]
    np.testing.assert_allclose(distances(modular_pca, blocks=2, n_components=5), expected)


def test_super_resolution_maps_small_images_to_the_coherent_features_of_large_ones():
    def small(images):
        return [[A[r : r + 3, c : c + 3].mean() for r in (0, 3, 6) for c in (0, 3)] for A in images]

    def canonical(a, b):
        ab = np.cov(a.T, b.T)[:4, 4:]
        return scipy.linalg.eigh(ab @ np.linalg.inv(np.cov(b.T)) @ ab.T, np.cov(a.T))[1]

    axes = PCA(4).fit(small(IMAGES))
    low, high = axes.transform(small(IMAGES)), PCA(4).fit_transform(X)
    to_low, gallery = canonical(low, high), high @ canonical(high, low)
    gamma = 0.5 / cdist(low @ to_low, low @ to_low, "sqeuclidean").mean()
    mapping = KernelRidge(alpha=0.01, kernel="rbf", gamma=gamma).fit(low @ to_low, gallery)
    queries = mapping.predict(axes.transform(small(NEW_IMAGES)) @ to_low)
    expected = to_nearest_member(queries, gallery, lambda a, b: np.linalg.norm(a - b))
    found = distances(super_resolution, factor=3, n_components=4, gamma=0.5, ridge=0.01)
    np.testing.assert_allclose(found, expected)


@pytest.mark.parametrize(
    "method", [pca_2d, bilateral_pca_2d, kernel_pca_2d, modular_pca, super_resolution]
)
def test_a_table_is_refused(method):
    with pytest.raises(InputError, match="works on images"):
        feasible(method, Shape(24, 54, (12, 12)), {})


@pytest.mark.parametrize(
    ("method", "given", "message"),
    [
        (pca_2d, {"n_components": [7]}, "n_components of at most 6"),
        (bilateral_pca_2d, {"n_components": [10]}, "n_components of at most 9"),
        (kernel_pca_2d, {"n_components": [10], "landmarks": [10]}, "n_components of at most 9"),
        (modular_pca, {"blocks": [7]}, "blocks of at most 6"),
        (super_resolution, {"factor": [7]}, "factor of at most 6"),
    ],
)
def test_a_setting_that_the_images_are_too_small_for_is_named(method, given, message):
    with pytest.raises(InputError, match=message):
        feasible(method, Shape(24, 54, (12, 12), SIZE), given)
