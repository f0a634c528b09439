"""The quick ways to a result, beside the plain ones."""

import threading

import numpy as np
import pytest
from helpers import blobs
from scipy.linalg import subspace_angles
from scipy.spatial.distance import cdist

from tangentlab.fitting import Nearest, Training, feasible, matching
from tangentlab.methods.alignment import lltsa
from tangentlab.methods.reconstruction import batches, ndane
from tangentlab.numerics import in_blocks
from tangentlab.numerics.symmetric import SMALL, Eigensystem, solve_positive


@pytest.mark.parametrize("gathering", [0, 10**9], ids=["gathered", "tabulated"])
@pytest.mark.parametrize("ridge", [0.0, 0.1])
def test_ndane_gives_many_settings_at_once_what_it_gives_each(gathering, ridge, monkeypatch):
    X, y = (part[9:] for part in blobs(size=12, n_features=60))
    X[1], queries = X[0], np.vstack([X[:5], blobs(n_features=60, seed=1)[0]])
    training = Training(X, y)
    fits = [
        ndane.fit(training, k, degree, rebuilt, ridge, 1.0)
        for k in (1, 4, 7)
        for degree in (0, 1, 3)
        for rebuilt in (False, True)
    ]
    expected = [each.distances(queries) for each in fits]
    monkeypatch.setattr(batches, "GATHERING", gathering)
    np.testing.assert_allclose(ndane.distances_together(fits, queries), expected, atol=1e-8)


def test_ndane_rebuilds_its_training_samples_by_default_only_as_published():
    shape = Training(*blobs(size=30, n_features=200)).shape

    def rebuilt(given):
        points = feasible(ndane, shape, given)[0]
        return [(p["n_neighbors"], p["degree"]) for p in points if p["reconstruct_training"]]

    assert rebuilt({}) == [(5, 2)]
    assert rebuilt({"n_neighbors": [2, 3], "degree": [1]}) == [(2, 1), (3, 1)]


@pytest.mark.parametrize("count", [3, SMALL])
def test_a_large_symmetric_matrix_is_decomposed_and_solved_as_by_numpy(count, random):
    rows = random.normal(size=(SMALL + 50, SMALL + 20))
    matrix = rows.T @ rows
    values, vectors = np.linalg.eigh(matrix)
    system = Eigensystem(matrix.copy())
    np.testing.assert_allclose(system.values, values[::-1], rtol=1e-10)
    cosines = (system.vectors(count) * vectors.T[::-1][:count]).sum(axis=1)
    np.testing.assert_allclose(np.abs(cosines), 1, atol=1e-9)
    np.testing.assert_allclose(matrix @ solve_positive(matrix.copy(), rows.T), rows.T, atol=1e-9)


def test_matching_in_tiles_finds_each_classes_nearest_member(random, monkeypatch):
    monkeypatch.setattr(matching, "TILE", 7)
    X, queries = random.normal(size=(2, 50, 4))
    y = random.permutation(np.repeat(np.arange(5), [1, 6, 21, 2, 20]))
    expected = [cdist(queries, X[y == label]).min(axis=1) for label in range(5)]
    np.testing.assert_allclose(Nearest(X, y, "euclidean").distances(queries).T, expected)


def test_a_rough_lltsa_is_near_the_whole_one(random):
    X = random.normal(size=(900, 8)) * [1, 1, *[0.1] * 6]
    X -= X.mean(axis=0)
    whole, rough = (
        lltsa.fit(Training(X, rough=rough), 60, 2, True, 0.0, False, False).components.T
        for rough in (False, True)
    )
    assert 0 < np.degrees(subspace_angles(whole, rough).max()) < 10


@pytest.mark.parametrize("given", [1, 3])
def test_as_many_threads_work_as_the_job_was_given_cores(given, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", str(given))
    all_there = threading.Barrier(given, timeout=30)

    def work(_):
        all_there.wait()
        return threading.get_ident()

    assert len(set(in_blocks(work, 6, 2**30))) == given
