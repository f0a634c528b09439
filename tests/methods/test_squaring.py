"""One dimension takes a quicker way than a grid of them, and has to give the same."""

import literal
import numpy as np
import pytest

from tangentlab import LLTSA, LTSA
from tangentlab.errors import InputError
from tangentlab.methods.alignment import squaring


def patches_with(random, squares, n=40):
    """Centred Gram matrices with these eigenvalues, and their eigenvectors as columns."""
    k = len(squares) + 1
    columns = random.normal(size=(n, k, k))
    columns[:, :, 0] = 1
    vectors = np.linalg.qr(columns)[0][:, :, 1:]
    return vectors * squares @ vectors.mT, vectors


@pytest.mark.parametrize("scale", [1e-60, 1, 1e60])
@pytest.mark.parametrize("d", [1, 4, 10, 18])
@pytest.mark.parametrize("fall", [0.95, 0.7])
def test_blocks_are_those_of_the_leading_eigenvectors(random, d, fall, scale):
    grams, vectors = patches_with(random, scale * fall ** np.arange(19))
    blocks, found = squaring.alignment_blocks(grams, d, 0)
    assert found.all()
    np.testing.assert_allclose(blocks, vectors[:, :, d:] @ vectors[:, :, d:].mT, atol=1e-11)


@pytest.mark.parametrize("gap", [0, 1e-12, 1e-8])
@pytest.mark.parametrize("edge", [1e-6, 0.3, 0.618, 0.99])
def test_a_tie_at_the_edge_is_left_to_others(random, gap, edge):
    grams, _ = patches_with(random, np.array([1, edge, edge * (1 - gap), *[edge / 9] * 6]))
    blocks, found = squaring.alignment_blocks(grams, 2, 0)
    assert not found.any() and not blocks.any()


def test_what_is_found_is_right_whatever_the_spectrum(random):
    squares = -np.sort(-(random.random((3000, 11)) ** random.integers(1, 30, (3000, 1))))
    vectors = patches_with(random, np.ones(11), 3000)[1]
    blocks, found = squaring.alignment_blocks(vectors * squares[:, None] @ vectors.mT, 5, 0)
    errors = np.abs(blocks - vectors[:, :, 5:] @ vectors[:, :, 5:].mT).max(axis=(1, 2))
    gaps = (squares[:, 4] - squares[:, 5]) / squares[:, 0]
    assert 0.5 < found.mean() < 1 and (errors * gaps)[found].max() < 1e-14
    assert np.linalg.eigvalsh(blocks).min() > -1e-14


def awkward(random, name):
    X = random.normal(size=(600, 14))
    return {
        "far clusters": X + 1e4 * (np.arange(600) % 3)[:, None] * random.normal(size=14),
        "a tight cluster": np.vstack([X[:500], 1e-4 * X[500:] + 1]),
        "duplicates": np.vstack([X[:540], X[:3].repeat(20, axis=0)]),
        "steep": X * 0.3 ** np.arange(14),
        "a lattice": random.integers(0, 2, X.shape).astype(float),
    }[name]


@pytest.mark.parametrize(
    "name", ["far clusters", "a tight cluster", "duplicates", "steep", "a lattice"]
)
def test_awkward_data_gets_what_decomposing_each_patch_gives(random, monkeypatch, name):
    X = awkward(random, name)

    def fitted():
        return LLTSA(4, 12, None).fit(X), LTSA(4, 12, None).fit_transform(X)

    linear, coordinates = fitted()
    monkeypatch.setattr(squaring, "SIZES", range(0))
    expected_linear, expected = fitted()
    np.testing.assert_allclose(linear.eigenvalues_, expected_linear.eigenvalues_, 1e-7, 1e-12)
    assert literal.degrees_between(linear.transform(X), expected_linear.transform(X)) < 1e-6
    assert literal.degrees_between(coordinates, expected) < 1e-5


def test_patches_that_are_flat_in_their_own_directions_are_still_refused(random):
    sheets = [random.normal(size=(30, 2)) @ random.normal(size=(2, 12)) for _ in range(6)]
    X = np.vstack([sheet + 20 * random.normal(size=12) for sheet in sheets])
    with pytest.raises(InputError, match="is flat in 2"):
        LLTSA(2, 10, None).fit(X)
