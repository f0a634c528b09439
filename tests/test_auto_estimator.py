import io
import re

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, blobs, one_experiment, write_images
from PIL import Image

import tangentlab
from tangentlab import Auto
from tangentlab.cli import main


def noisy_frame(seed):
    X, y = blobs(3, 20, 4, spread=1.5, seed=seed)
    frame = pd.DataFrame(X, columns=["a", "b", "c", "d"]).assign(site=["north", "south"] * 30)
    frame.loc[::9, "b"] = np.nan
    return frame, np.array(["ash", "elm", "oak"])[y]


@pytest.mark.slow
def test_it_gives_the_workflows_model_on_a_table_with_groups_and_on_images(project):
    frame, y = noisy_frame(0)
    table = frame.assign(label=y, patient=[f"p{n // 2}" for n in range(60)])
    table.to_csv(project.folder / "t.csv", index=False)
    write_images(project.folder / "photos", size=4, shape=(16, 12))
    config = one_experiment("t.csv", {"auto": {}})
    config["datasets"]["photos"] = {"path": "photos"}
    config["experiments"]["photos"] = config["experiments"]["e"] | {"dataset": "photos"}
    project.configure(config)
    project.run("--until", "train", cores=2)

    files = sorted(project.folder.glob("photos/*/*.png"))
    images = [np.asarray(Image.open(file)) for file in files]
    for name, fitted, new in [
        ("e", Auto().fit(frame, y, table.patient), noisy_frame(1)[0]),
        ("photos", Auto().fit(images, [f.parent.name for f in files]), np.flip(images, 1)),
    ]:
        model = tangentlab.load(project.folder / f"results/{name}/models/auto.h5")
        assert fitted.best_params_ == model.params
        np.testing.assert_array_equal(fitted.predict(new), model.predict(new))
        np.testing.assert_allclose(fitted.predict_proba(new), model.predict_proba(new), atol=1e-6)


def test_groups_keep_replicates_from_flattering_its_score(random):
    groups = np.repeat(np.arange(40), 3)
    X = random.normal(size=(40, 10))[groups] + random.normal(scale=0.2, size=(120, 10))
    assert Auto().fit(X, groups % 2).best_score_ > 0.95
    assert Auto().fit(X, groups % 2, groups).best_score_ < 0.75


def test_labels_keep_their_type_and_scikit_learns_order():
    X, y = blobs(spread=0.3)
    for classes in [-5, -20, 3, 100], ["s2", "s10", "S3", "s1"]:
        labels = np.array(classes)[y]
        model = Auto().fit(X, labels)
        np.testing.assert_array_equal(model.predict(X), labels)
        np.testing.assert_array_equal(model.classes_[model.predict_proba(X).argmax(1)], labels)


def test_the_example_of_the_docs_saves_a_model_that_the_command_reads(
    tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    page, names = (ROOT / "docs/reference/python.md").read_text(), {}
    exec(re.search(r"## Auto\n.*?```python\n(.*?)```", page, re.DOTALL)[1], names)
    names["X_new"].to_csv("new.csv", index=False)
    capsys.readouterr()
    assert main(["predict", "wine.h5", "new.csv", "--probabilities"]) == 0
    rows = pd.read_csv(io.StringIO(capsys.readouterr().out))
    assert np.mean(rows.predicted == names["y_new"].to_numpy()) > 0.9
    np.testing.assert_allclose(rows[["0", "1", "2"]], names["model"].predict_proba(names["X_new"]))
