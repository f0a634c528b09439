import numpy as np
import pytest
from helpers import read
from PIL import Image
from scipy.io import savemat

from tangentlab.catalogue.values import Size
from tangentlab.data.read.new_samples import new_samples
from tangentlab.errors import InputError

IMAGES = np.random.default_rng(0).integers(0, 2**16, (5, 6, 4), dtype=np.uint16)
ROWS = {False: IMAGES.reshape(5, -1), True: IMAGES.mT.reshape(5, -1)}


def conformed(given, like, **keys):
    return new_samples(given, like, keys)[0].samples


@pytest.mark.parametrize(("trained", "new"), [("mat", "csv"), ("mat", "npy"), ("npy", "mat")])
@pytest.mark.parametrize("column_major", [False, True])
def test_rows_in_a_format_of_the_other_order_need_it_stated(tmp_path, trained, new, column_major):
    def saved(suffix, rows):
        savemat(tmp_path / "a.mat", {"fea": rows})
        np.save(tmp_path / "a.npy", rows)
        np.savetxt(tmp_path / "a.csv", rows, "%d", ",")
        return tmp_path / f"a.{suffix}"

    own = ROWS[trained == "mat"]
    like = read(saved(trained, own), image_shape=Size(6, 4)).kind
    for given in own, saved(trained, own):
        np.testing.assert_array_equal(conformed(given, like), IMAGES)
    path = saved(new, ROWS[column_major])
    with pytest.raises(InputError, match=r"pixel order.*column_major"):
        conformed(path, like)
    for given in path, ROWS[column_major]:
        np.testing.assert_array_equal(conformed(given, like, column_major=column_major), IMAGES)


@pytest.mark.parametrize("trained", ["pngs", "a.npy"])
def test_16_bit_files_and_arrays_give_a_model_the_same_values(tmp_path, trained):
    (tmp_path / "pngs").mkdir()
    for number, image in enumerate(IMAGES):
        Image.fromarray(image).save(tmp_path / f"pngs/{number}.png")
    np.save(tmp_path / "a.npy", IMAGES)
    training = read(tmp_path / trained)
    for given in tmp_path / "pngs", tmp_path / "a.npy", IMAGES, list(IMAGES), ROWS[False]:
        np.testing.assert_allclose(conformed(given, training.kind), training.samples, rtol=1e-6)
