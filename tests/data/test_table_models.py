"""Gaps, categories and ways of reading, as a model carries them."""

import hashlib

import h5py
import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, Project, blobs, one_experiment, read
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import tangentlab
from tangentlab.errors import InputError
from tangentlab.prepare.choices import recipes

KEPT = ROOT / "tests" / "models"
NUMBERS = ["f1", "f2", "f3"]


def mixed(seed, sites=("north", "süd")):
    random, (X, y) = np.random.default_rng(seed), blobs(3, 20, 3, seed=seed)
    frame = pd.DataFrame(X, columns=NUMBERS)
    frame["f2"] = frame["f2"].mask(random.random(60) < 0.2)
    return frame.assign(site=random.choice(sites, 60), rig=random.integers(1, 4, 60), label=y)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    project = Project(folder := tmp_path_factory.mktemp("tables"))
    mixed(0).to_csv(folder / "mixed.csv", index=False, na_rep="?")
    plain = mixed(0).fillna(0).drop(columns=["site", "rig"]).rename(columns={"f3": "µ"})
    plain.to_csv(folder / "plain.csv", index=False, sep=";", decimal=",", encoding="cp1252")
    config = one_experiment("mixed.csv", {"baseline": {"metric": "euclidean"}})
    config["datasets"]["data"]["categories"] = ["rig"]
    config["datasets"]["plain"] = {"path": "plain.csv", "decimal": ",", "encoding": "cp1252"}
    config["experiments"]["plain"] = config["experiments"]["e"] | {
        "dataset": "plain",
        "methods": {"pca": {}},
    }
    project.configure(config)
    project.run("--until", "train")
    return folder


def test_gaps_and_categories_agree_with_scikit_learn_on_every_kind_of_input(folder, tmp_path):
    columns = make_column_transformer(
        (SimpleImputer(strategy="median", add_indicator=True), NUMBERS),
        (OneHotEncoder(handle_unknown="ignore", sparse_output=False), ["site", "rig"]),
    )
    peer = make_pipeline(columns, StandardScaler(), KNeighborsClassifier(1))
    new = mixed(1, ("north", "süd", "unseen")).drop(columns="label")
    new.loc[::7, "f1"] = np.nan
    expected = peer.fit(mixed(0).drop(columns="label"), mixed(0).label).predict(new).astype(str)
    new.rename(columns=str.upper).to_csv(tmp_path / "a.csv", na_rep="NA")
    new.astype({"rig": float, "site": "category"}).to_parquet(tmp_path / "a.parquet")
    model = tangentlab.load(folder / "results/e/models/baseline.h5")
    for given in new, new.convert_dtypes(), new.to_numpy().tolist(), *tmp_path.iterdir():
        np.testing.assert_array_equal(model.predict(given), expected)


def test_what_is_filled_is_noted_and_cannot_be_switched_off(folder):
    dataset = read(folder / "mixed.csv")
    assert f"{mixed(0).f2.isna().sum()} missing cell(s) are filled" in " ".join(dataset.index.notes)
    with pytest.raises(InputError, match=r"needs preprocess\.missing"):
        recipes(dataset.kind, {"missing": ["none"]})


def test_a_plain_model_stays_in_format_1_reads_as_it_was_trained_and_fills_a_gap(folder, tmp_path):
    with h5py.File(path := folder / "results/plain/models/pca.h5") as file:
        assert file.attrs["format_version"] == 1
    model = tangentlab.load(path)
    expected = model.transform([[1761, 2, mixed(0).f3.median()]])
    for encoding in "cp1252", "utf-8":
        (tmp_path / "a.csv").write_text("f1;f2;µ\n1.761;2;\n", encoding)
        np.testing.assert_allclose(model.transform(tmp_path / "a.csv"), expected)


def test_a_model_of_format_2_still_gives_its_predictions():
    predicted = tangentlab.load(KEPT / "format-2.h5").predict(KEPT / "format-2.csv")
    assert predicted.tolist() == pd.read_csv(KEPT / "format-2.csv").expected.tolist()


def test_a_model_with_the_ranked_kernel_still_gives_its_probabilities():
    model, new = (
        tangentlab.load(KEPT / "format-2-ranked.h5"),
        pd.read_csv(KEPT / "format-2-ranked.csv"),
    )
    np.testing.assert_allclose(model.predict_proba(new), new[model.classes], atol=1e-9)


def test_the_documented_format_2_is_enough_to_apply_a_model():
    new = pd.read_csv(KEPT / "format-2.csv")
    digests = (hashlib.sha256(site.casefold().encode()).digest() for site in new.site)
    new["site"] = [int.from_bytes(digest[:6]) / 2**48 for digest in digests]
    with h5py.File(KEPT / "format-2.h5") as file:
        x = new[file["columns"].asstr()[()]].to_numpy()
        fill, one_hot, scale, linear = file["recogniser/steps"].values()
        gaps, columns = np.isnan(x), one_hot["columns"][()]
        x = np.hstack([np.where(gaps, fill["medians"], x), gaps[:, fill["flagged"]]])
        x = np.hstack([np.delete(x, columns, axis=1), x[:, columns] == one_hot["codes"][()]])
        x = ((x - scale["mean"]) / scale["scale"] - linear["mean"]) @ linear["components"][()].T
        classifier = file["recogniser/classifier"]
        nearest = np.linalg.norm(x[:, None] - classifier["gallery"], axis=2).argmin(axis=1)
        predicted = file["classes"].asstr()[()][classifier["labels"][()][nearest]]
    assert predicted.tolist() == new.expected.tolist()
