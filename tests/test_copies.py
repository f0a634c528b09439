import io

import numpy as np
import pytest
from helpers import read
from PIL import Image
from scipy.ndimage import gaussian_filter
from sklearn import datasets

from tangentlab.data.kinds.images import Images
from tangentlab.data.kinds.table import Table
from tangentlab.evaluation.copies import identities


def of_rows(rows):
    return identities([rows], Table(rows.shape[1]), np.zeros(len(rows), dtype=int)).tolist()


def of_images(images, labels=None):
    labels = np.zeros(len(images), dtype=int) if labels is None else labels
    return identities([images], Images(*images[0].shape), labels).tolist()


def resaved(image, scale=1.0, quality=None):
    picture, stream = Image.fromarray(np.ascontiguousarray(image)), io.BytesIO()
    picture = picture.resize([round(scale * side) for side in picture.size])
    picture.save(stream, "JPEG" if quality else "PNG", quality=quality)
    return np.asarray(Image.open(stream))


def test_repeated_rows_are_copies_whatever_their_type(random):
    rows = random.integers(0, 50, (40, 6))
    found = identities([rows, -1.0 * -rows[[3, 7]]], Table(6), np.zeros(42, dtype=int))
    assert found.tolist() == [*range(40), 3, 7]


def test_rows_that_a_few_answers_repeat_by_chance_are_not(random):
    assert of_rows(random.integers(0, 3, (300, 4))) == list(range(300))


@pytest.mark.parametrize(
    "how", [{"quality": 75}, {"quality": 50}, {"scale": 0.5}, {"scale": 0.7, "quality": 80}]
)
def test_a_resaved_photo_is_a_copy_and_another_photo_is_not(shared_data, how):
    photos = list(read(shared_data / "orl/att_faces.zip").samples)
    found = of_images(photos + [resaved(photo, **how) for photo in photos[::5]])
    assert found == [*range(400), *range(0, 400, 5)]


@pytest.mark.parametrize("name", ["orl/ORL_32x32.mat", "yaleb/YaleB_32x32.mat"])
def test_face_crops_have_no_copies(shared_data, name):
    faces = read(shared_data / name).samples
    assert of_images(faces) == list(range(len(faces)))


def test_the_built_in_sets_have_no_copies():
    assert len(set(of_images(datasets.load_digits().images))) == 1797
    for rows in datasets.load_wine().data, datasets.load_breast_cancer().data:
        assert of_rows(rows) == list(range(len(rows)))


def test_a_still_scene_or_a_small_defect_is_no_copy(random):
    scenes = 128 + 400 * gaussian_filter(random.normal(size=(3, 64, 64)), (0, 2, 2))
    labels = np.repeat(np.arange(3), 6)
    shots = scenes[labels] + random.normal(size=(18, 64, 64))
    assert of_images(shots, labels) == list(range(18))
    scratched = scenes[0].copy()
    scratched[30:34, 30:34] += 90
    assert of_images([*scenes, scratched, shots[0]]) == [0, 1, 2, 3, 0]
