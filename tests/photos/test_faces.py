"""The photographs are ORL's faces, pasted onto a plain wall."""

import csv
import zipfile
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
import yaml
from helpers import missing, read
from photographs import nearest_neighbour, needs
from PIL import Image

from tangentlab.cli import apply
from tangentlab.cli.init import init
from tangentlab.errors import InputError

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def weights(monkeypatch):
    needs("faces")
    if not (package := find_spec("face_recognition_models")):
        missing("no copy of dlib's weights; run make test-all")
    monkeypatch.setenv("TANGENTLAB_WEIGHTS", str(folder := Path(package.origin).parent / "models"))
    return folder


@pytest.fixture(scope="module")
def photo(shared_data):
    def pasted(*faces, size=(400, 300)):
        """Each face is a person, a shot, a zoom and the x and y of its middle."""
        wall = Image.new("L", size, 45)
        with zipfile.ZipFile(shared_data / "orl/att_faces.zip") as archive:
            for person, shot, zoom, x, y in faces:
                face = Image.open(archive.open(f"orl_faces/s{person}/{shot}.pgm"))
                face = face.resize((round(92 * zoom), round(112 * zoom)))
                wall.paste(face, (x - face.width // 2, y - face.height // 2))
        return wall

    return pasted


def write_people(folder, photo, n_people, n_shots):
    for person in range(1, n_people + 1):
        (folder / f"s{person}").mkdir(parents=True)
        for shot in range(1, n_shots + 1):
            place = 1 + shot / 10, 100 + 30 * shot, 200 - 15 * shot
            photo((person, shot, *place)).save(folder / f"s{person}/{shot}.png")
    return folder


def test_a_crop_is_dlibs_own_chip_even_of_a_tilted_face(tmp_path, photo, weights):
    import dlib

    tilted = photo((3, 1, 1.6, 170, 140)).rotate(12, Image.BILINEAR, fillcolor=45)
    tilted.save(tmp_path / "a.png")
    pixels = np.asarray(tilted.convert("RGB"))
    landmarks = dlib.shape_predictor(str(weights / "shape_predictor_5_face_landmarks.dat"))
    chip = dlib.get_face_chip(
        pixels, landmarks(pixels, dlib.get_frontal_face_detector()(pixels)[0])
    )
    (crop,) = read(tmp_path, crop="face").samples
    assert np.corrcoef(crop.ravel(), chip[..., 0].ravel())[0, 1] > 0.99


def test_a_small_face_in_twelve_megapixels_is_cropped_as_sharply_as_from_close(tmp_path, photo):
    photo((3, 1, 1.3, 200, 150)).save(tmp_path / "close.png")
    photo((3, 1, 1.3, 3100, 700), size=(4000, 3000)).save(tmp_path / "far.png")
    close, far = read(tmp_path, crop="face").samples.astype(float)
    assert np.corrcoef(close.ravel(), far.ravel())[0, 1] > 0.97
    assert np.diff(far).std() == pytest.approx(np.diff(close).std(), rel=0.1)


def test_of_several_faces_the_large_or_the_central_one_is_taken(tmp_path, photo, caplog):
    model = nearest_neighbour(
        read(write_people(tmp_path, photo, 4, 2), crop="face"), crop="face", network="faces"
    )
    central = photo((3, 5, 1.2, 70, 150), (4, 5, 1.2, 300, 150), size=(600, 300))
    large = photo((3, 5, 2.4, 150, 150), (4, 5, 1.1, 330, 150), size=(600, 300))
    assert model.predict([np.asarray(central), np.asarray(large)]).tolist() == ["s4", "s3"]
    assert "2 photo(s) with several faces" in caplog.text


def test_a_photo_of_nobody_gets_no_class_and_no_probabilities(tmp_path, photo):
    dataset = read(write_people(tmp_path, photo, 2, 1), crop="face")
    model = nearest_neighbour(dataset, crop="face", features="texture")
    new = [np.asarray(photo()), np.asarray(photo((2, 1, 1.4, 200, 150)))]
    with pytest.warns(UserWarning, match="uncalibrated"):
        assert np.isnan(model.predict_proba(new)).tolist() == [[True, True], [False, False]]
    assert model.predict(new).tolist() == ["", "s2"]


def test_photos_with_no_face_at_all_are_refused(tmp_path, photo):
    photo().save(tmp_path / "wall.png")
    with pytest.raises(InputError, match="found no face in any image"):
        read(tmp_path, crop="face")


def test_from_init_to_predict_with_a_stranger_and_a_photo_of_nobody(
    project, photo, monkeypatch, capsys
):
    monkeypatch.chdir(project.folder)
    write_people(Path("people"), photo, 8, 6)
    photo().save("people/s2/wall.png")
    init("people", faces=True)
    assert "no face found, left out: 's2/wall.png'" in capsys.readouterr().out
    config = yaml.safe_load(Path("config.yaml").read_text())
    config["experiments"]["people"]["methods"] = {"baseline": {}}
    project.configure(config)
    project.run()
    assert project.accuracies("people") == {"baseline": 100}
    page = Path("results/report.html").read_text()
    assert "leaves out 1 of 49 photos" in page
    assert "cropped to the face" in page

    photo((4, 9, 1.5, 250, 120)).save("known.jpg")
    for person in range(21, 41):
        photo((person, 1, 1.5, 250, 120)).save(f"stranger{person}.jpg")
    inputs = ["known.jpg", "people/s2/wall.png", *map(str, Path().glob("stranger*"))]
    apply.predict("results/people/models/baseline.h5", inputs)
    rows = list(csv.DictReader(capsys.readouterr().out.splitlines()))
    known, nobody, *strangers = (row["predicted"] for row in rows)
    assert (known, nobody) == ("s4", "")
    assert strangers.count("unknown") >= 17  # of 20, where 5% may pass
    assert rows[1]["score"] == ""
