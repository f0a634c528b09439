import fcntl
import gzip
import struct

import h5py
import numpy as np
import pytest
from helpers import read
from scipy import sparse
from scipy.io import savemat
from scipy.ndimage import gaussian_filter

from tangentlab.catalogue.values import Size
from tangentlab.config.source import Source
from tangentlab.data.read.matrices import samples as matrices
from tangentlab.errors import InputError

X = np.random.default_rng(0).normal(size=(6, 5))
Y = np.array([1, 1, 2, 2, 3, 3])
LABELS = list("112233")


def save_mat_73(path, variables):
    """HDF5 behind MATLAB's header, with every array's axes reversed."""
    with h5py.File(path, "w", userblock_size=512) as file:
        for name, values in variables.items():
            file[name] = np.atleast_2d(values).T.astype(float)
            file[name].attrs["MATLAB_class"] = np.bytes_("double")
    with path.open("rb+") as stream:
        stream.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\x00\x02IM")


def save_hdf5(path, variables):
    with h5py.File(path, "w") as file:
        file.create_group("set").update(variables)


WRITERS = {
    "4.mat": lambda path, variables: savemat(path, variables, format="4"),
    "7.mat": lambda path, variables: savemat(path, variables, do_compression=True),
    "struct.mat": lambda path, variables: savemat(path, {"set": variables}),
    "73.mat": save_mat_73,
    "a.npz": lambda path, variables: np.savez(path, **variables),
    "a.h5": save_hdf5,
}


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize(
    "variables",
    [
        {"fea": X, "gnd": Y},
        {"X": X.T, "Y": Y.astype(float)},
        {"spectra": X, "kind": Y, "wavelength": np.arange(400, 405)},
        {"a": X, "b": np.eye(3)[Y - 1]},
        {"data": X.T, "label": np.eye(3)[Y - 1].T},
    ],
)
def test_any_names_and_either_orientation_give_the_same_data(tmp_path, name, variables):
    WRITERS[name](tmp_path / name, variables)
    dataset = read(tmp_path / name)
    np.testing.assert_array_equal(dataset.samples, X)
    assert dataset.index.labels == LABELS


@pytest.mark.parametrize(
    "labels",
    [sparse.csc_array(np.eye(3)[Y - 1]), sparse.csc_array(Y[:, None]), np.array(LABELS, object)],
)
def test_sparse_samples_and_labels_and_cells_of_text_are_read(tmp_path, labels):
    savemat(tmp_path / "a.mat", {"fea": sparse.csc_array(X), "gnd": labels})
    dataset = read(tmp_path / "a.mat")
    np.testing.assert_array_equal(dataset.samples, X)
    assert dataset.index.labels == LABELS


def test_several_candidates_are_listed_with_the_key_that_settles_it(tmp_path):
    np.savez(tmp_path / "a.npz", raw=X, clean=2 * X, person=Y, pose=Y[::-1])
    with pytest.raises(InputError, match=r"raw \(6 x 5\), clean \(6 x 5\).*`variable`"):
        read(tmp_path / "a.npz")
    with pytest.raises(InputError, match=r"'person', 'pose'.*`labels`"):
        read(tmp_path / "a.npz", variable="clean")
    dataset = read(tmp_path / "a.npz", variable="clean", labels="person", group="pose")
    np.testing.assert_array_equal(dataset.samples, 2 * X)
    assert (dataset.index.labels, dataset.index.groups) == (LABELS, LABELS[::-1])


def test_a_square_matlab_matrix_needs_its_orientation(tmp_path):
    savemat(tmp_path / "a.mat", {"X": X[:5], "Y": Y[:5]})
    with pytest.raises(InputError, match="samples_in"):
        read(tmp_path / "a.mat")
    np.testing.assert_array_equal(read(tmp_path / "a.mat", samples_in="columns").samples, X[:5].T)


@pytest.mark.parametrize("name", ["7.mat", "73.mat"])
def test_matlab_images_are_upright_as_rows_and_as_a_stack(tmp_path, random, name):
    images = gaussian_filter(random.normal(size=(30, 16, 16)), (0, 1.5, 1.5))
    rows = np.array([image.ravel(order="F") for image in images])
    for stored in rows, np.dstack(images):
        WRITERS[name](tmp_path / name, {"fea": stored, "gnd": np.arange(30) % 3})
        np.testing.assert_array_equal(read(tmp_path / name).samples, images)


@pytest.mark.parametrize("kind", ["noise", "spectra", "vibration"])
def test_other_rows_of_square_length_are_not_images_unless_said(tmp_path, random, kind):
    noise = random.normal(size=(40, 256))
    waves = np.sin(np.arange(256) * np.pi / 8 + 3 * noise[:, :1]) + noise / 10
    rows = {"noise": noise, "spectra": noise.cumsum(axis=1), "vibration": waves}[kind]
    np.save(tmp_path / "a.npy", rows)
    assert read(tmp_path / "a.npy").kind.image is None
    shaped = read(tmp_path / "a.npy", image_shape=Size(8, 32))
    np.testing.assert_array_equal(shaped.samples, rows.reshape(40, 8, 32))


def test_cais_faces_are_upright_with_no_key(shared_data):
    for name in "orl/ORL_32x32.mat", "yaleb/YaleB_32x32.mat":
        mean = read(shared_data / name).samples.mean(axis=0)
        assert 2 * abs(mean - mean[:, ::-1]).mean() < abs(mean - mean[::-1]).mean()
        assert read(shared_data / name, image_shape="none").samples.shape[1:] == (1024,)


def test_idx_images_find_their_labels_beside_them(tmp_path, random):
    images = random.integers(0, 256, (6, 4, 3), dtype=np.uint8)
    path = tmp_path / "train-images-idx3-ubyte.gz"
    path.write_bytes(gzip.compress(struct.pack(">4I", 0x803, 6, 4, 3) + images.tobytes()))
    labels = struct.pack(">2I", 0x801, 6) + bytes(Y.tolist())
    (tmp_path / "train-labels-idx1-ubyte").write_bytes(labels)
    dataset = read(path)
    np.testing.assert_array_equal(dataset.samples, images, strict=True)
    assert dataset.index.labels == LABELS


@pytest.mark.parametrize("header", ["", "kind\n"])
def test_labels_can_come_from_a_list_in_a_text_file(tmp_path, header):
    np.save(tmp_path / "x.npy", X)
    (tmp_path / "y.txt").write_text(header + "\n".join("aabbcc"))
    assert read(tmp_path / "x.npy", labels=str(tmp_path / "y.txt")).index.labels == list("aabbcc")


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"X": np.where(X[2, 3] == X, np.inf, X), "y": Y}, "row 3, column 4 is inf"),
        ({"X": X, "y": Y[:4]}, "labels has 4 values"),
        ({"X": X, "y": Y, "subj": [1, 2, np.nan] * 2}, "sample 3 has no value in 'subj'"),
        ({"X": X, "y": Y.astype(object)}, "Python objects"),
        ({"X": X * 1j, "y": Y}, "no matrix of real numbers"),
    ],
)
def test_unusable_values_are_named(tmp_path, variables, message):
    np.savez(tmp_path / "a.npz", **variables)
    with pytest.raises(InputError, match=message):
        read(tmp_path / "a.npz")


@pytest.mark.parametrize("name", WRITERS)
def test_a_truncated_file_is_named(tmp_path, name):
    path = tmp_path / name
    WRITERS[name](path, {"X": X, "y": Y})
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(InputError, match=f"{name}: this file is damaged"):
        read(path)


def test_too_many_values_are_refused_before_they_are_read(tmp_path):
    with h5py.File(tmp_path / "a.h5", "w") as file:
        file.create_dataset("X", (10**6, 10**6), "f8", chunks=True)
    with pytest.raises(InputError, match="the limit is"):
        read(tmp_path / "a.h5")


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize("group", ["subject", "Participant", "patient_id", "subjID"])
def test_a_variable_that_names_people_is_the_group(tmp_path, name, group):
    WRITERS[name](tmp_path / name, {"X": X.T, "activity": Y, group: np.array([7, 8] * 3)})
    dataset = read(tmp_path / name)
    again = read(tmp_path / name, **dataset.index.found)
    assert set(dataset.index.found) == {"variable", "labels", "group", "samples_in"}
    for each in dataset, again:
        np.testing.assert_array_equal(each.samples, X)
        assert (each.index.labels, each.index.groups) == (LABELS, list("787878"))
    assert read(tmp_path / name, group="none").index.groups is None


@pytest.mark.parametrize("variables", [{"subject": Y}, {"y": Y, "subject": Y + 10}])
def test_subjects_who_are_the_classes_are_no_groups(tmp_path, variables):
    np.savez(tmp_path / "a.npz", X=X, **variables)
    index = read(tmp_path / "a.npz").index
    assert (index.labels, index.groups) == (LABELS, None)


def test_a_label_that_is_nan_is_none(tmp_path):
    np.savez(tmp_path / "a.npz", X=X, y=np.where(Y == 2, np.nan, Y))
    index = matrices.read(Source(path=[str(tmp_path / "a.npz")]), None).index
    assert index.labels == ["1", "1", "", "", "3", "3"]


def test_a_column_of_the_matrix_can_be_the_labels(tmp_path):
    np.save(tmp_path / "a.npy", np.tile(np.column_stack([X, Y]), (2, 1)))
    assert "`label: 6`" in " ".join(read(tmp_path / "a.npy").index.notes)
    dataset = read(tmp_path / "a.npy", label="6")
    np.testing.assert_array_equal(dataset.samples, np.tile(X, (2, 1)))
    assert dataset.index.labels == LABELS * 2
    with pytest.raises(InputError, match="Give 1 to 6"):
        read(tmp_path / "a.npy", label="7")


def test_a_locked_file_with_a_column_of_letters_is_read(tmp_path):
    save_mat_73(tmp_path / "a.mat", {"X": X})
    with h5py.File(tmp_path / "a.mat", "r+") as file:
        file["y"] = np.array([[ord(letter) for letter in "aabbcc"]], np.uint16)
        file["y"].attrs["MATLAB_class"] = np.bytes_("char")
    with (tmp_path / "a.mat").open() as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        assert read(tmp_path / "a.mat").index.labels == list("aabbcc")


def test_an_unrelated_nested_cell_is_passed_over(tmp_path):
    inner = np.fromiter([np.eye(2), "text", np.arange(3)], dtype=object)
    savemat(tmp_path / "a.mat", {"X": X, "y": Y, "log": np.fromiter([inner, 1], dtype=object)})
    assert read(tmp_path / "a.mat").index.labels == LABELS


def test_hdf5_labels_may_be_utf8_bytes(tmp_path):
    labels = ["é", "é", "ß", "ß", "猫", "猫"]
    save_hdf5(tmp_path / "a.h5", {"X": X, "y": np.array([label.encode() for label in labels])})
    assert read(tmp_path / "a.h5").index.labels == labels


def test_a_lack_of_memory_is_not_called_damage(tmp_path, monkeypatch):
    np.save(tmp_path / "a.npy", X)
    monkeypatch.setattr(np, "load", lambda *_, **__: np.empty(2**60, np.uint8))
    with pytest.raises(InputError, match="not enough memory"):
        read(tmp_path / "a.npy")


@pytest.mark.parametrize("shape", [(30, 1), (1, 30), (2, 40)])
def test_short_thin_arrays_are_rows(tmp_path, random, shape):
    values = random.normal(size=(6, *shape))
    np.savez(tmp_path / "a.npz", X=values, y=Y)
    np.testing.assert_array_equal(read(tmp_path / "a.npz").samples, values.reshape(6, -1))


def test_histograms_are_rows_though_their_bins_lie_on_a_grid(tmp_path, random):
    pairs = random.normal(random.uniform(4, 12, (60, 2, 1)), 2, (60, 2, 2000)).clip(0, 15)
    counts = [np.histogram2d(*each, 16, [(0, 16)] * 2)[0].ravel() for each in pairs]
    np.save(tmp_path / "a.npy", counts)
    assert read(tmp_path / "a.npy").samples.shape == (60, 256)


@pytest.mark.parametrize("apart", [False, True])
def test_the_pixels_of_a_cube_with_a_map_are_samples(tmp_path, random, apart):
    cube, truth = random.normal(size=(4, 4, 9)), np.arange(16).reshape(4, 4) % 3
    savemat(tmp_path / "gt.mat", {"truth": truth})
    savemat(tmp_path / "a.mat", {"field": cube} | ({} if apart else {"truth": truth}))
    labels = str(tmp_path / "gt.mat") if apart else None
    source = Source(path=[str(tmp_path / "a.mat")], labels=labels)
    dataset = matrices.read(source, None)
    assert dataset.index.labels[:4] == ["", "1", "2", ""]
    np.testing.assert_array_equal(dataset.samples[dataset.index.ids.index("r2c3")], cube[1, 2])
    np.testing.assert_array_equal(matrices.read(source, dataset.kind).samples, dataset.samples)
