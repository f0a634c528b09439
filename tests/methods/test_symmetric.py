import numpy as np
import pytest

from tangentlab.numerics.eigenproblem import whitener
from tangentlab.numerics.symmetric import Eigensystem, lowest


def nearly_diagonal(random, size, off):
    noise = off * random.normal(size=(size, size))
    noise[:5, :5] = 0
    return np.diag(random.permutation(size) + 1.0) + noise + noise.T


@pytest.mark.parametrize("off", [0, 1e-16, 1e-11, 1e-2])
def test_a_matrix_is_taken_for_diagonal_only_where_that_costs_no_digits(random, off):
    matrix = nearly_diagonal(random, 30, off)
    system = Eigensystem(matrix.copy())
    vectors = system.vectors(30)
    assert (np.diff(system.values) < 0).all()
    np.testing.assert_allclose(vectors.T * system.values @ vectors, matrix, rtol=0, atol=3e-13)


@pytest.mark.parametrize("off", [0, 1e-9, 1e-6, 1e-2])
def test_a_whitener_whitens_however_little_is_off_the_diagonal(random, off):
    matrix = nearly_diagonal(random, 30, off)
    whiten = whitener(matrix)
    np.testing.assert_allclose(whiten @ matrix @ whiten.T, np.eye(30), rtol=0, atol=1e-14)


@pytest.mark.parametrize(("size", "count"), [(20, 3), (200, 5), (200, 40)])
def test_the_lowest_eigenpairs(random, size, count):
    matrix = nearly_diagonal(random, size, 1)
    values, vectors = lowest(matrix, count)
    np.testing.assert_allclose(values, np.linalg.eigvalsh(matrix)[:count], atol=1e-11)
    np.testing.assert_allclose(matrix @ vectors, vectors * values, atol=1e-11)
