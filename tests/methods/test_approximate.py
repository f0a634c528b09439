import sys

import numpy as np
import pytest
from literal import degrees_between
from sklearn.neighbors import NearestNeighbors
from threadpoolctl import threadpool_limits

from tangentlab import LLTSA
from tangentlab.numerics.approximate import approximate_others


@pytest.fixture(scope="module")
def manifold():
    random = np.random.default_rng(0)
    return np.sin(random.random((12_000, 6)) @ random.normal(size=(6, 20)))


def test_nearly_all_true_neighbours_are_found_whatever_the_threads(manifold, monkeypatch):
    found = approximate_others(manifold + 1e8, 10)
    true = NearestNeighbors(n_neighbors=10).fit(manifold).kneighbors()[1]
    assert (found[:, :, None] == true[:, None]).any(axis=2).mean() > 0.98
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    with threadpool_limits(1):
        np.testing.assert_array_equal(approximate_others(manifold + 1e8, 10), found)


def test_lltsa_finds_the_same_subspace(manifold):
    exact, near = (LLTSA(6, 15, None, search=s).fit(manifold) for s in ("exact", "approximate"))
    assert degrees_between(exact.components_.T, near.components_.T) < 1


def test_without_faiss_the_error_says_what_to_install(manifold, monkeypatch):
    monkeypatch.setitem(sys.modules, "faiss", None)
    with pytest.raises(ValueError, match="pip install"):
        LLTSA(search="approximate").fit(manifold)
