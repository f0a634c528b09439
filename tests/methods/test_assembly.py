import tracemalloc

import numpy as np
import pytest
from scipy.ndimage import gaussian_filter1d

from tangentlab.numerics import dissection, spectral
from tangentlab.numerics.assembly import Assembly
from tangentlab.numerics.neighbours import nearest_others


def assembled(random, samples, k=6):
    """No sample is in its own patch, so some are in none."""
    roots = random.normal(size=(len(samples), k, 2))
    return Assembly(nearest_others(samples, k), (roots @ roots.mT).__getitem__)


@pytest.mark.parametrize("n_features", [1, 2, 30])
@pytest.mark.parametrize("apart", [0, 100])
@pytest.mark.parametrize(
    "costs", [(0, 100), (dissection.ENTRY, dissection.PART)], ids=["to the last", "as usual"]
)
def test_the_solver_inverts_the_sum_of_the_blocks(random, monkeypatch, n_features, apart, costs):
    monkeypatch.setattr(dissection, "ENTRY", costs[0])
    monkeypatch.setattr(dissection, "PART", costs[1])
    samples = random.normal(size=(800, n_features)) + apart * (np.arange(800) % 2)[:, None]
    matrix = assembled(random, samples)
    dense = np.zeros((800, 800))
    for members, block in zip(matrix.members, matrix.blocks(np.arange(800)), strict=True):
        dense[np.ix_(members, members)] += block
    np.testing.assert_allclose(matrix.dense(800), dense, atol=1e-11)

    vector = random.normal(size=800)
    expected = np.linalg.solve(
        dense + np.diag(np.where(np.isin(range(800), matrix.members), 0.5, 1)), vector
    )
    np.testing.assert_allclose(matrix.solver(0.5)(vector), expected, atol=1e-11)


@pytest.mark.parametrize(("n_samples", "n_features"), [(12_000, 2), (5000, 4), (2500, 12)])
def test_the_memory_is_no_more_than_is_asked_for(random, n_samples, n_features):
    matrix = assembled(random, random.random((n_samples, n_features)), 12)
    tracemalloc.start()
    matrix.solver(1.0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < spectral.memory(n_samples, n_features, 12, 2)


def test_a_curve_that_winds_through_many_dimensions_costs_what_a_line_does(random):
    curve = gaussian_filter1d(random.normal(size=(6000, 40)), 8, axis=0)
    winding, straight = (
        dissection.dissected(nearest_others(samples, 10)).cost
        for samples in (random.permutation(curve), np.arange(6000.0)[:, None])
    )
    assert winding < 1.5 * straight < 6000**3 / 30
