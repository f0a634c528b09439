import colorsys
import io
from pathlib import Path

import h5py
import numpy as np
import pytest
from helpers import read
from photographs import TINTS, nearest_neighbour, tinted, write_tinted
from PIL import Image
from scipy.ndimage import gaussian_filter

import tangentlab
from tangentlab.catalogue.values import Size
from tangentlab.data.kinds.images import Images
from tangentlab.errors import InputError
from tangentlab.evaluation.auto import lineup
from tangentlab.evaluation.copies import identities
from tangentlab.model.file import save
from tangentlab.prepare.choices import recipes
from tangentlab.prepare.images.colour import colour
from tangentlab.prepare.images.patterns import lbp

HERE = Path(__file__).parent


def test_a_colour_falls_into_the_bins_of_its_hue_saturation_and_value(random):
    for rgb in random.integers(0, 256, (50, 3)):
        hue, saturation, value = colorsys.rgb_to_hsv(*rgb / 255)
        expected, (below, onward) = np.zeros((12, 4, 4)), divmod(12 * hue, 1)
        shade = min(3, int(4 * saturation)), min(3, int(4 * value))
        expected[int(below), *shade], expected[int(below + 1) % 12, *shade] = 1 - onward, onward
        found = colour(np.tile(rgb.astype(float)[:, None, None], (1, 3, 2)))
        np.testing.assert_allclose(found[0] ** 2, expected.ravel(), atol=1e-9)


def test_patterns_ignore_turning_and_contrast_but_not_grain(random):
    fine, other, coarse = (gaussian_filter(random.random((96, 96)), s) for s in (1, 1, 3))
    found = lbp(np.array([fine, 3 * np.rot90(fine) + 5, other, coarse]))
    np.testing.assert_allclose(found[1], found[0], atol=1e-12)
    assert np.linalg.norm(found[2] - found[0]) < np.linalg.norm(found[3] - found[0]) / 2


@pytest.mark.parametrize("shape", [(1, 7), (40, 25), (130, 130)])
def test_every_recipe_in_colour_works_sample_by_sample(random, shape):
    images = random.integers(0, 256, (4, *shape, 4), dtype=np.uint8)
    images[1], images[2] = 0, 255
    kind = Images(*shape, colour=True)
    for given in {}, {"features": ["colour"]}:
        for recipe in recipes(kind, given, lineup(kind).outlines(kind, 4)):
            together = recipe.apply(images)
            assert np.isfinite(together).all()
            np.testing.assert_allclose(together[3], recipe.apply(images[3:])[0], atol=1e-12)
            if recipe.n_copies:
                assert recipe.copies(images).shape == (4, recipe.n_copies, together.shape[1])


def test_auto_tries_colour_only_on_colour_and_patterns_not_on_face_crops():
    def tried(kind):
        return {each.get("features") for each in lineup(kind).outlines(kind, 100)}

    assert tried(Images(112, 92)) == tried(Images(150, 150, face=True))
    assert tried(Images(200, 200)) - tried(Images(112, 92)) == {"lbp"}
    assert tried(Images(32, 32, colour=True)) - tried(Images(32, 32)) == {"mixed", "lbp", "colour"}


def test_a_recipe_in_grey_sees_the_image_made_grey_and_then_reduced(tmp_path):
    dataset = read(write_tinted(tmp_path / "data", size=1, shape=(512, 1024)))
    small = Image.open(tmp_path / "data/blue/0.png").convert("L").resize((512, 256), Image.BOX)
    model = nearest_neighbour(dataset, size=Size(256, 512), normalize="none")
    np.testing.assert_array_equal(model.recipe.apply(dataset.samples)[0], np.ravel(small))
    save(model, tmp_path / "m.h5")
    with h5py.File(tmp_path / "m.h5") as file:
        assert file.attrs["format_version"] == 1
    (_, features), *_ = tangentlab.load(tmp_path / "m.h5").batches(tmp_path / "data")
    np.testing.assert_array_equal(features[0], np.ravel(small))


def test_a_colour_model_answers_alike_for_files_and_every_type_of_array(tmp_path):
    save(nearest_neighbour(read(write_tinted(tmp_path / "a")), features="colour"), tmp_path / "m")
    model, new = tangentlab.load(tmp_path / "m"), np.array([tinted(n, 7, (30, 20)) for n in TINTS])
    np.save(tmp_path / "new.npy", new)
    for form in new, list(new), new / 255, new.astype(np.uint16) * 257, tmp_path / "new.npy":
        assert model.predict(form).tolist() == list(TINTS)
    assert len(model.predict(new[..., 0])) == 3


def test_a_kept_colour_model_of_format_2_still_gives_its_answers():
    model = tangentlab.load(HERE.parent / "models/format-2-colour.h5")
    with h5py.File(HERE.parent / "models/format-2-colour-answers.h5") as file:
        ((_, features),) = model.batches(file["images"][()])
        np.testing.assert_allclose(features, file["features"], atol=1e-6)
        assert model.predict(file["images"][()]).tolist() == list(TINTS)


def test_grey_and_colour_files_make_one_data_set(tmp_path):
    Image.fromarray(tinted("red", 0)).save(tmp_path / "1.png")
    Image.fromarray(tinted("red", 1)[..., 0]).save(tmp_path / "2.png")
    samples = read(tmp_path).samples
    np.testing.assert_array_equal(samples[0, ..., 1:], tinted("red", 0))
    np.testing.assert_array_equal(samples[1, ..., 1:], tinted("red", 1)[..., [0, 0, 0]])


def test_a_resaved_photo_is_a_copy_and_one_in_other_colours_is_not(tmp_path, random):
    shades = gaussian_filter(random.normal(size=(96, 96)), 2)[..., None] * 100
    photos = [Image.fromarray((shades + TINTS[n]).astype(np.uint8)) for n in ("red", "blue")]
    photos[0].save(tmp_path / "1.png")
    photos[0].save(tmp_path / "2.jpg", quality=90)
    photos[0].convert("L").save(tmp_path / "3.png")
    dataset = read(tmp_path)
    assert identities([dataset.samples], dataset.kind, np.arange(3)).tolist() == [0, 0, 0]
    photos[1].save(tmp_path / "3.png")
    assert identities([read(tmp_path).samples], dataset.kind, np.arange(3)).tolist() == [0, 0, 1]


def avif():
    halves = np.repeat([[[200, 40, 40], [40, 40, 200]]], 48, axis=1).repeat(64, axis=0)
    Image.fromarray(halves.astype(np.uint8)).save(stream := io.BytesIO(), "AVIF")
    return stream.getvalue()


@pytest.mark.parametrize("content", [avif, (HERE / "red-left-blue-right.heic").read_bytes])
def test_a_phones_formats_are_read_upright_under_any_name(tmp_path, content):
    (tmp_path / "photo").write_bytes(content())
    (image,) = read(tmp_path).samples
    assert image.shape[:2] == (64, 96)
    np.testing.assert_allclose(image[32, [10, 80], 1:], [[200, 40, 40], [40, 40, 200]], atol=6)
    (tmp_path / "photo").write_bytes(content()[:-40])
    with pytest.raises(InputError, match="photo: this image is damaged"):
        read(tmp_path)
