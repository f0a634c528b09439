import csv
import io
import json
import shutil
import subprocess
import sys
import time

import h5py
import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, Project, blobs, one_experiment, write_images
from PIL import Image
from scipy.io import savemat
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import tangentlab
from tangentlab.cli import main
from tangentlab.data.kinds.table import Table
from tangentlab.errors import InputError
from tangentlab.fitting import Nearest, Recogniser
from tangentlab.model import hdf5, parts
from tangentlab.model.trained import Model
from tangentlab.prepare.recipe import Recipe
from tangentlab.progress import with_bar

KEPT = ROOT / "tests" / "models"
COLUMNS = list("abcdef")
NAMES = np.array(["=1+1", "<script>", "a, 'b' $(c) {d}", "größe"])
LLTSA = {"pca": 6, "n_neighbors": 12, "n_components": 3}


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """Models of a table, of photos that are reduced on reading, and of aligned faces."""
    project = Project(folder := tmp_path_factory.mktemp("trained"))
    X, y = blobs(n_features=6)
    pd.DataFrame(X, columns=COLUMNS).assign(label=NAMES[y]).to_csv(folder / "t.csv", index=False)
    write_images(folder / "photos", size=4, shape=(400, 360))
    rows = (f"s{c}/{n}.png,100,{90 + n},200,100\n" for c in (1, 2, 3) for n in (1, 2, 3, 4))
    (folder / "eyes.csv").write_text("".join(rows))
    config = one_experiment("t.csv", {"lltsa": LLTSA | {"metric": "euclidean"}})
    config["datasets"] |= {
        "photos": {"path": "photos"},
        "faces": {"path": "photos", "eyes": "eyes.csv"},
    }
    for name in "photos", "faces":
        config["experiments"][name] = {
            "dataset": name,
            "preprocess": {"size": "20x16"},
            "split": {"folds": 2},
            "methods": {"pca": {"n_components": 3, "metric": "cosine"}},
        }
    project.configure(config)
    project.run("--until", "train")
    return folder


def printed(capsys, *arguments):
    assert main([str(argument) for argument in arguments]) == 0
    return pd.read_csv(io.StringIO(capsys.readouterr().out))


def test_a_model_agrees_with_the_estimator_on_every_kind_of_input(trained, tmp_path, random):
    X, y = blobs(n_features=6)
    steps = StandardScaler(), tangentlab.LLTSA(**LLTSA), KNeighborsClassifier(1)
    pipeline = make_pipeline(*steps).fit(X, NAMES[y])
    new = random.normal(size=(600, 6))
    frame = pd.DataFrame(new, columns=COLUMNS).assign(label=None, note="x").iloc[:, ::-1]
    frame.to_csv(tmp_path / "a.csv", sep=";", decimal=",")
    frame.to_parquet(tmp_path / "a.parquet")
    frame.to_excel(tmp_path / "a.xlsx")
    savemat(tmp_path / "a.mat", {"new": new.T})
    np.savetxt(tmp_path / "a.txt", new)
    model = tangentlab.load(trained / "results/e/models/lltsa.h5")
    for given in new, new.tolist(), frame, *tmp_path.iterdir():
        np.testing.assert_array_equal(model.predict(given), pipeline.predict(new))
        np.testing.assert_allclose(model.transform(given), pipeline[:2].transform(new), atol=1e-9)
    for one in new[0], frame.iloc[0]:
        assert model.predict(one).tolist() == pipeline.predict(new[:1]).tolist()


def test_names_stay_text_in_the_output(trained, capsys):
    rows = printed(capsys, "predict", trained / "results/e/models/lltsa.h5", trained / "t.csv")
    assert list(rows) == ["sample", "predicted", "score"]
    assert set(rows.predicted) == {"'=1+1", *NAMES[1:]}


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (pd.DataFrame({"a": [1.0], "b": [2.0]}), "missing: 'c', 'd', 'e', 'f'"),
        (np.ones((2, 5)), "5 features, and the training data has 6"),
        ([[1, 2, 3, 4, np.inf, 6]], "row 1, column 'e' is inf"),
        ([], "no samples"),
        ("absent.png", "absent.png: cannot read it"),
    ],
)
def test_input_that_does_not_fit_is_explained(trained, given, message):
    with pytest.raises(InputError, match=message):
        tangentlab.load(trained / "results/e/models/lltsa.h5").predict(given)


def test_photos_get_the_coordinates_that_they_had_in_training(trained, capsys):
    path, files = trained / "results/photos/models/pca.h5", sorted(trained.glob("photos/*/*"))
    expected = pd.read_csv(trained / "results/photos/embeddings/pca.csv").iloc[:, 2:]
    for inputs in [trained / "photos"], files:
        rows = printed(capsys, "transform", path, *inputs)
        np.testing.assert_allclose(rows.iloc[:, 1:], expected, atol=1e-12)
    assert rows["sample"].tolist() == [str(file) for file in files]
    colour = np.array([Image.open(file).convert("RGB") for file in files])
    np.testing.assert_allclose(tangentlab.load(path).transform(colour), expected, atol=1e-12)


def test_a_model_of_aligned_faces_needs_the_eyes_of_new_ones(trained, capsys):
    arguments = ["transform", trained / "results/faces/models/pca.h5", trained / "photos/s2/3.png"]
    assert main([str(argument) for argument in arguments]) == 1
    assert "`--eyes`" in capsys.readouterr().err
    rows = printed(capsys, *arguments, "--eyes", trained / "eyes.csv")
    expected = pd.read_csv(trained / "results/faces/embeddings/pca.csv", index_col=0)
    np.testing.assert_allclose(rows.iloc[0, 1:].tolist(), expected.loc["s2/3.png"][1:].tolist())


def test_predicting_one_image_imports_nothing_heavy(trained):
    files = trained / "results/photos/models/pca.h5", trained / "photos/s2/1.png"
    command = [sys.executable, "-X", "importtime", "-m", "tangentlab.cli", "predict", *files]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert done.stdout.splitlines()[1].split(",")[1] == "s2"
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "h5py" in imported
    assert not imported & {"sklearn", "scipy", "pandas", "pydantic", "rich", "tqdm"}


@pytest.mark.parametrize("terminal", [True, False])
def test_long_work_shows_progress_only_on_a_terminal(monkeypatch, capsys, terminal):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    for _ in with_bar(range(5), 5, "reading"):
        time.sleep(0.25)
    assert ("/5" in capsys.readouterr().err) == terminal


def expected_rows():
    with (KEPT / "format-1.csv").open() as stream:
        return list(csv.DictReader(stream))


def test_a_model_of_format_1_still_gives_its_predictions():
    predicted = tangentlab.load(KEPT / "format-1.h5").predict(KEPT / "format-1.csv")
    assert predicted.tolist() == [row["expected"] for row in expected_rows()]


def test_every_methods_parts_of_format_1_still_give_their_distances():
    with h5py.File(KEPT / "format-1-methods.h5") as file:
        assert len(file["methods"]) == 22
        for name, group in file["methods"].items():
            distances = parts.get(group, lambda: file["training"][()]).distances(file["new"][()])
            np.testing.assert_allclose(distances, file["distances"][name], atol=1e-9, err_msg=name)


def test_the_documented_format_is_enough_to_apply_a_model():
    with h5py.File(KEPT / "format-1.h5") as file:
        assert json.loads(file.attrs["preprocessing"])["normalize"] == "standard"
        x = np.array([[float(row[c]) for c in file["columns"].asstr()] for row in expected_rows()])
        for step in file["recogniser/steps"].values():
            x = x - step["mean"]
            standardises = step.attrs["kind"] == "learned.Standardise"
            x = x / step["scale"] if standardises else x @ step["components"][()].T
        classifier = file["recogniser/classifier"]
        nearest = np.linalg.norm(x[:, None] - classifier["gallery"], axis=2).argmin(axis=1)
        predicted = file["classes"].asstr()[()][classifier["labels"][()][nearest]]
    assert predicted.tolist() == [row["expected"] for row in expected_rows()]


def test_a_cut_or_a_flipped_bit_anywhere_is_refused(tmp_path):
    whole, path = (KEPT / "format-1.h5").read_bytes(), tmp_path / "m.h5"
    for at in range(0, len(whole), 53):
        for damaged in whole[:at], whole[:at] + bytes([whole[at] ^ 4]) + whole[at + 1 :]:
            path.write_bytes(damaged)
            with pytest.raises(InputError, match=r"m\.h5: this "):
                tangentlab.load(path)


def test_a_newer_format_asks_for_an_upgrade(tmp_path):
    with h5py.File(shutil.copy(KEPT / "format-1.h5", tmp_path), "r+") as file:
        file.attrs["format_version"] = 3
    with pytest.raises(InputError, match=r"format 3.*Upgrade"):
        tangentlab.load(tmp_path / "format-1.h5")


def link_outside(step):
    step["more"] = h5py.ExternalLink(str(KEPT / "format-1.h5"), "classes")


@pytest.mark.parametrize(
    "change",
    [
        lambda step: step.attrs.update(kind="learned.dataclass"),
        lambda step: step.attrs.update(kind="future.Map"),
        lambda step: step.attrs.update(future=1),
        lambda step: step.create_dataset("huge", (10**6, 10**6), "f8", chunks=True),
        lambda step: step.update(loop=step),
        link_outside,
    ],
)
def test_a_whole_file_with_foreign_parts_is_refused(tmp_path, change):
    path = tmp_path / "m.h5"
    with h5py.File(KEPT / "format-1.h5") as old, hdf5.create(path, sealed=True) as new:
        new.attrs.update(old.attrs)
        for name in old:
            old.copy(name, new)
        change(new["recogniser/steps/0"])
    with pytest.raises(InputError, match=r"m\.h5: "):
        tangentlab.load(path)


def test_a_class_named_unknown_is_told_from_a_rejection():
    gallery = Nearest(np.array([[0.0], [10.0]]), np.array([0, 1]), "euclidean")
    recogniser, recipe = Recogniser((), gallery, threshold=0.5), Recipe(Table(1), {})
    model = Model("baseline", {}, ["known", "unknown"], recipe, 1, recogniser)
    assert model.predict([[1], [9], [5]]).tolist() == ["known", "unknown", "(unknown)"]
