from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from helpers import blobs, write_images

from tangentlab.cli import main, run
from tangentlab.config.parse import parse
from tangentlab.data.read import read_dataset
from tangentlab.evaluation.splits import Splitter
from tangentlab.planning.sources import DataFolder, resolve


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def initialised(*arguments):
    """The data set and the experiment that init writes, once its split has proved possible."""
    assert main(["init", *arguments]) == 0
    config = parse(yaml.safe_load(Path("config.yaml").read_text(encoding="utf-8")))
    (source,), (experiment,) = config.datasets.values(), config.experiments.values()
    dataset = read_dataset(resolve(source, DataFolder("."))[0])
    index = dataset.index
    assert Splitter(index, experiment.split).splits(len(index))
    return dataset, experiment


def table(**columns):
    X, y = blobs(n_classes=3, size=12, n_features=3)
    pd.DataFrame(X, columns=list("abc")).assign(**{"label": y} | columns).to_csv("t.csv")
    return "t.csv"


def test_init_says_what_it_found(capsys):
    write_images(Path("faces"))
    Path("faces/README").write_text("about")
    _, experiment = initialised("faces")
    said = capsys.readouterr().out
    assert all(part in said for part in ("18 samples", "8x6", "3 classes of 6", "'README'"))
    assert list(experiment.methods) == ["baseline", "pca", "lltsa", "ndane", "auto"]


@pytest.mark.parametrize(
    ("columns", "split"),
    [
        ({}, {"folds": 5}),
        ({"group": np.arange(36) // 4}, {"folds": 3, "repeats": 2}),
        ({"label": np.arange(36) // 2}, {"folds": 2, "repeats": 3}),
        ({"part": ["train", "train", "test"] * 12}, {"column": "part"}),
        ({"part": ["train", "val", "test"] * 12}, {"column": "part"}),
        ({"part": ["Training", "Training", "Testing"] * 12}, {"column": "part"}),
        ({"label": [0, 0, *[1, 2] * 17]}, {"folds": 5}),
    ],
)
def test_the_split_suits_the_data(columns, split):
    assert initialised(table(**columns))[1].split.changed() == split


def test_a_class_too_small_to_test_is_named_and_a_later_class_is_used(capsys):
    initialised(table(label=["lone", *["007"] * 17, *["no"] * 18]))
    assert "only train: 'lone'" in capsys.readouterr().out
    table(label=["lone", *["007"] * 17, *["no"] * 9, *["new"] * 9])
    (source,) = parse(yaml.safe_load(Path("config.yaml").read_text())).datasets.values()
    assert set(read_dataset(source).index.labels) == {"lone", "007", "no", "new"}


def test_labels_that_are_nearly_all_different_write_no_configuration(capsys):
    assert main(["init", table(label=[f"n{n % 33}" for n in range(36)])]) == 1
    assert "33 classes in 36 samples" in capsys.readouterr().err
    assert not Path("config.yaml").exists()


def test_lltsa_is_left_out_where_there_are_too_few_samples_for_it(capsys):
    write_images(Path("faces"), n_classes=3, size=2)
    assert "lltsa" not in initialised("faces")[1].methods
    assert "lltsa is left out" in capsys.readouterr().out


def test_unlabelled_data_gets_only_methods_that_need_no_labels():
    dataset, experiment = initialised(table(), "--label", "none")
    assert (dataset.index.labels, dataset.kind.columns) == (None, ["a", "b", "c"])
    assert list(experiment.methods) == ["pca", "lltsa"]


@pytest.mark.parametrize("name", ["a: b #c", "'\"{x}$(y)", "2024", "null", "é\nb", "cache"])
def test_an_awkward_name_survives_in_the_configuration(name):
    write_images(Path(name))
    assert len(initialised(name)[0].index) == 18


def test_an_ambiguity_is_settled_by_the_option_that_the_error_names(capsys):
    np.savez("a.npz", raw=blobs()[0], clean=blobs()[0], y=blobs()[1])
    assert main(["init", "a.npz"]) == 1
    assert "`--variable`" in capsys.readouterr().err
    assert not Path("config.yaml").exists()
    assert len(initialised("a.npz", "--variable", "raw")[0].index) == 48


def test_a_configuration_is_replaced_only_by_force(capsys):
    Path("config.yaml").write_text("mine")
    assert main(["init", table()]) == 1
    assert "--force" in capsys.readouterr().err
    assert Path("config.yaml").read_text() == "mine"
    assert len(initialised("t.csv", "--force")[0].index) == 36


def test_run_knows_presets_and_profiles_by_name():
    arguments = run.snakemake_arguments(["--profile=slurm", "--configfile", "synthetic", "-n"])
    assert (Path(arguments[2].removeprefix("--profile=")) / "config.yaml").is_file()
    assert Path(arguments[-1]).parts[-2:] == ("presets", "synthetic.yaml")
    assert "--cores" not in arguments


@pytest.mark.parametrize(
    ("arguments", "hint"), [([], "tangentlab init"), (["--configfile", "orl"], "lltsa-orl")]
)
def test_run_without_a_configuration_says_how_to_get_one(capsys, arguments, hint):
    assert main(["run", *arguments]) == 1
    assert hint in capsys.readouterr().err
