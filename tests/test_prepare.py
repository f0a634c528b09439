import numpy as np
import pytest
from scipy.ndimage import gaussian_filter, shift
from scipy.signal import convolve2d
from scipy.stats import rankdata

from tangentlab.data.kinds.images import Images
from tangentlab.data.kinds.table import Table
from tangentlab.errors import InputError
from tangentlab.evaluation.auto import lineup
from tangentlab.prepare.choices import recipes
from tangentlab.prepare.images import filters
from tangentlab.prepare.images.descriptors import gabor, gradients
from tangentlab.prepare.images.illumination import equalize, tan_triggs
from tangentlab.prepare.recipe import Recipe


def test_tan_triggs_agrees_with_its_equations(random):
    image = random.integers(0, 256, (128, 140)).astype(float)
    x = gaussian_filter(image**0.2, 1) - gaussian_filter(image**0.2, 2)
    x /= np.mean(np.abs(x) ** 0.1) ** 10
    x /= np.mean(np.minimum(10, np.abs(x)) ** 0.1) ** 10
    np.testing.assert_allclose(tan_triggs(image[None])[0], 10 * np.tanh(x / 10), atol=1e-8)


def test_equalisation_is_the_rank_of_each_grey_level(random):
    images = random.integers(0, 9, (3, 6, 5)).astype(float)
    expected = rankdata(images.reshape(3, -1), "max", axis=1) / 30
    np.testing.assert_allclose(equalize(images).reshape(3, -1), expected)


def test_a_wave_filter_is_a_convolution(random):
    signal, offsets = random.normal(size=20), np.arange(-8, 9)
    bell = np.exp(-(offsets**2) / 8)
    taps = bell / bell.sum() * np.exp(-2j * np.pi * offsets / 4)
    expected = convolve2d([signal], [taps], "same", "symm")[0]
    np.testing.assert_allclose(filters.gaussian_filter(20, 2, 1 / 4) @ signal, expected)


def test_descriptors_answer_to_the_direction_that_is_there():
    across = np.tile(np.arange(32.0), (1, 32, 1))
    assert gradients(across).reshape(8, -1).sum(axis=1).nonzero()[0].tolist() == [4]
    assert gradients(across.mT).reshape(8, -1).sum(axis=1).nonzero()[0].tolist() == [6]
    stripes = np.sin(2 * np.pi * across / 8)
    assert gabor(stripes).reshape(16, -1).sum(axis=1).argmax() == 8
    assert gabor(stripes.mT).reshape(16, -1).sum(axis=1).argmax() == 12


def test_copies_are_the_mirrored_and_shifted_images(random):
    image = random.random((5, 4))
    shifted = [
        shift(image, by, order=0, mode="nearest") for by in [(0, 1), (0, -1), (1, 0), (-1, 0)]
    ]
    expected = shifted + [each[:, ::-1] for each in (image, *shifted)]
    copies = Recipe(Images(5, 4), {"augment": "both"}).copies(image[None])
    np.testing.assert_allclose(copies.reshape(9, 5, 4), expected, rtol=1e-6)


def autos_recipes(kind):
    return recipes(kind, {}, lineup(kind).outlines(kind, 4))


@pytest.mark.parametrize("shape", [(1, 7), (8, 8), (40, 25)])
def test_every_recipe_works_sample_by_sample_even_on_blank_images(random, shape):
    images = random.integers(0, 256, (4, *shape), dtype=np.uint8)
    images[1], images[2] = 0, 255
    for recipe in autos_recipes(Images(*shape)):
        together = recipe.apply(images)
        assert np.isfinite(together).all()
        np.testing.assert_allclose(together[3], recipe.apply(images[3:])[0], atol=1e-14)


def test_tables_get_only_what_suits_tables():
    found = autos_recipes(Table(3))
    assert [r.choices for r in found] == [{"normalize": "standard"}, {"normalize": "none"}]
    with pytest.raises(InputError, match="augment is for images"):
        recipes(Table(3), {"augment": ["mirror"]})
