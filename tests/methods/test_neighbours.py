import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from tangentlab.fitting.matching import Nearest
from tangentlab.numerics.neighbours import Search, nearest, nearest_others


def by_sorting(points, k):
    squares = cdist(points, points, "sqeuclidean")
    np.fill_diagonal(squares, np.inf)
    return np.argsort(squares, axis=1, kind="stable")[:, :k]


@given(st.integers(0, 2**32), st.integers(1, 15), st.integers(2, 60), st.sampled_from([0, 1e8]))
def test_ties_and_duplicates_go_by_position(seed, n_features, n_samples, offset):
    points = np.random.default_rng(seed).integers(0, 3, (n_samples, n_features)) + float(offset)
    k = min(7, n_samples - 1)
    np.testing.assert_array_equal(nearest_others(points, k), by_sorting(points, k))


@pytest.mark.parametrize("levels", [3, 12, 1000])
def test_large_narrow_data_gives_the_same_order(random, levels):
    points = random.integers(0, levels, (1500, 3)).astype(float)
    np.testing.assert_array_equal(nearest_others(points, 9), by_sorting(points, 9))


def test_rounding_in_a_rotation_does_not_reorder_ties(random):
    points = np.unique(random.integers(0, 3, (200, 12)), axis=0).astype(float)
    rotation = np.linalg.qr(random.normal(size=(12, 12)))[0]
    np.testing.assert_array_equal(nearest_others(points @ rotation, 10), by_sorting(points, 10))


def test_clusters_1e8_apart_keep_their_inner_order(random):
    points = random.normal(size=(80, 20))
    points[40:] += 1e8
    np.testing.assert_array_equal(nearest_others(points, 5), by_sorting(points, 5))


@pytest.mark.parametrize(
    ("change", "is_screened"),
    [
        (lambda points: points, True),
        (lambda points: 1e9 + points, True),
        (lambda points: 1e-60 * points, True),
        (lambda points: np.vstack([points[1:], 1e30 * points[0]]), False),
        (lambda points: points + 1e5 * (np.arange(len(points)) % 2)[:, None], False),
        (lambda points: (points > 1).astype(float), False),
    ],
    ids=["plain", "shifted", "tiny", "an outlier", "two clusters", "ties"],
)
def test_a_shortlist_in_single_precision_changes_no_neighbour(random, change, is_screened):
    points = change(random.normal(size=(1803, 14)))
    np.testing.assert_array_equal(nearest_others(points, 4), by_sorting(points, 4))
    (search := Search(points, 5)).nearest(points)
    assert ("_exact" not in vars(search)) == is_screened


def test_a_query_too_far_for_single_precision_gets_the_exact_search(random):
    points, queries = random.normal(size=(1803, 14)), 1e45 * random.normal(size=(3, 14))
    assert nearest(points, queries, 2).tolist() == [[0, 1]] * 3  # all are tied


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
def test_a_class_is_as_far_as_its_nearest_member(random, metric):
    gallery, queries = random.normal(size=(30, 7)), random.normal(size=(9, 7))
    labels = random.permutation(np.arange(30) % 4)
    expected = [cdist(queries, gallery[labels == c], metric).min(axis=1) for c in range(4)]
    np.testing.assert_allclose(Nearest(gallery, labels, metric).distances(queries).T, expected)
