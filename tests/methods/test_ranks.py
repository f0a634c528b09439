import numpy as np
import pytest
from scipy.stats import rankdata

from tangentlab.numerics.ranks import Ranks


@pytest.mark.parametrize("n_points", [1, 2, 7, 64, 101])
def test_ranks_are_interpolated_between_those_of_the_known_values(random, n_points):
    scales = np.array([0, 0.5, 3, 1e3, 1e12] * 40)
    points = np.round(random.normal(size=(n_points, 200)) * scales)
    samples = np.vstack([points, 2 * random.normal(size=(300, 200)) * scales + 0.25])
    for known, values, found in zip(points.T, samples.T, Ranks(points).of(samples).T, strict=True):
        levels, first = np.unique(known, return_index=True)
        np.testing.assert_allclose(found, np.interp(values, levels, rankdata(known)[first] - 0.5))
