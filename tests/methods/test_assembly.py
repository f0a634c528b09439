import tracemalloc

import numpy as np
import pytest

from tangentlab.numerics import assembly, spectral
from tangentlab.numerics.assembly import Assembly
from tangentlab.numerics.neighbours import nearest_others


def assembled(random, samples, k=6):
    """No sample is in its own patch, so some are in none."""
    roots = random.normal(size=(len(samples), k, 2))
    return Assembly(samples, nearest_others(samples, k), (roots @ roots.mT).__getitem__)


@pytest.mark.parametrize("n_features", [1, 2, 30])
@pytest.mark.parametrize("apart", [0, 100])
@pytest.mark.parametrize("costs", [(0, 1), (200, 2e7)], ids=["to the last", "as usual"])
def test_the_solver_inverts_the_sum_of_the_blocks(random, monkeypatch, n_features, apart, costs):
    monkeypatch.setattr(assembly, "ENTRY", costs[0])
    monkeypatch.setattr(assembly, "PART", costs[1])
    samples = random.normal(size=(800, n_features)) + apart * (np.arange(800) % 2)[:, None]
    matrix = assembled(random, samples)
    dense = np.zeros((800, 800))
    for members, block in zip(matrix.members, matrix.blocks(np.arange(800)), strict=True):
        dense[np.ix_(members, members)] += block
    np.testing.assert_allclose(matrix.dense(), dense, atol=1e-11)

    vector = random.normal(size=800)
    expected = np.linalg.solve(dense + np.diag(np.where(matrix.memberships, 0.5, 1)), vector)
    np.testing.assert_allclose(matrix.solver(0.5)(vector), expected, atol=1e-11)


@pytest.mark.parametrize(("n_samples", "n_features"), [(12_000, 2), (5000, 4), (2500, 12)])
def test_the_memory_is_no_more_than_is_asked_for(random, n_samples, n_features):
    matrix = assembled(random, random.random((n_samples, n_features)), 12)
    tracemalloc.start()
    matrix.solver(1.0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < spectral.memory(n_samples, n_features, 12, 2)
