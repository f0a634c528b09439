"""Which column is the label, the group or a feature."""

import helpers
import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer, load_wine

from tangentlab.errors import InputError

X, Y = helpers.blobs(3, 20, 3)
NAMES = np.array(["ash", "elm", "oak"])[Y]
FEATURES = ["a", "b", "c"]


@pytest.fixture
def read(tmp_path):
    def read(columns, **keys):
        frame = pd.DataFrame(X, columns=FEATURES).assign(**columns)
        frame.to_csv(tmp_path / "t.csv", index=False)
        dataset = helpers.read(tmp_path / "t.csv", **keys)
        again = helpers.read(tmp_path / "t.csv", **keys | dataset.index.found)
        assert (again.kind.columns, again.index.ids) == (dataset.kind.columns, dataset.index.ids)
        assert (again.index.labels, again.index.groups) == (
            dataset.index.labels,
            dataset.index.groups,
        )
        return dataset

    return read


@pytest.mark.parametrize(
    "name", ["participant_id", "participant", "subj", "Sample Number:", "PatientID", "replicate"]
)
def test_a_column_that_names_people_or_replicates_is_the_group(read, name):
    people = np.arange(60) // 4 * 7 % 15
    dataset = read({name: people, "label": NAMES})
    assert (dataset.index.groups, dataset.kind.columns) == (list(map(str, people)), FEATURES)


@pytest.mark.parametrize(
    "copies",
    [
        {"species_code": Y},
        {"Group Code:": 3 - Y},
        {"latin": np.array(["fraxinus", "ulmus", "quercus"])[Y]},
        {f"is_{n}": (n == Y) * 1 for n in range(3)},
        {f"is_{n}": n == Y for n in (1, 2)},
    ],
)
def test_a_copy_of_the_label_is_no_feature(read, copies):
    assert read({"species": NAMES} | copies, label="species").kind.columns == FEATURES


def test_a_copy_of_the_label_in_a_matrix_is_no_feature_unless_asked_for(tmp_path):
    np.savez(tmp_path / "t.npz", X=np.column_stack([Y, X]), y=Y)
    np.testing.assert_array_equal(helpers.read(tmp_path / "t.npz").samples, X)
    assert helpers.read(tmp_path / "t.npz", features=["*"]).samples.shape == (60, 4)


def test_features_that_merely_separate_the_classes_are_kept(read):
    dataset = read({"label": NAMES, "size": Y + X[:, 0] / 100, "evergreen": (Y == 2) * 1})
    assert dataset.kind.columns == [*FEATURES, "size", "evergreen"]


@pytest.mark.parametrize("load", [load_wine, load_breast_cancer])
def test_clean_public_tables_keep_every_feature_and_get_no_groups(tmp_path, load):
    bunch = load(as_frame=True)
    bunch.frame.to_csv(tmp_path / "t.csv", index=False)
    dataset = helpers.read(tmp_path / "t.csv")
    np.testing.assert_array_equal(dataset.samples, bunch.data)
    assert dataset.index.groups is None


def test_long_distinct_numbers_in_a_headerless_table_are_no_feature(tmp_path, random):
    pd.DataFrame(X, random.integers(10**5, 10**7, 60)).to_csv(tmp_path / "t.data", header=False)
    np.testing.assert_array_equal(helpers.read(tmp_path / "t.data").samples, X)


def test_words_and_a_numbered_outcome_leave_the_label_open(read):
    with pytest.raises(InputError, match="'smoker', 'outcome' could each be the label"):
        read({"smoker": ["yes", "no"] * 30, "outcome": Y})


def test_nearly_distinct_names_are_no_label(read):
    index = read({"specimen": [f"tree {min(n, 57)}" for n in range(60)], "type": Y}).index
    assert index.labels is None
    assert "as 'type' might" in " ".join(index.notes)


@pytest.mark.parametrize("target", [X[:, 0], (100 * X[:, 0]).round()])
def test_a_continuous_target_is_refused(read, target):
    with pytest.raises(InputError, match="a measurement and not a class"):
        read({"target": target})


def test_a_sorted_label_is_not_taken_for_a_split(tmp_path, random):
    labels = ["valid"] * 250 + ["forged"] * 50
    pd.DataFrame({"x": random.random(300), "verdict": labels}).to_csv(tmp_path / "t.csv")
    assert helpers.read(tmp_path / "t.csv").index.labels == labels


def test_a_split_column_is_kept_as_written_and_a_typo_in_it_is_named(read):
    parts = ["training", "val", "Testing"] * 20
    assert read({"label": NAMES, "part": parts}).index.extra == {"part": parts}
    with pytest.raises(InputError, match="row 61, column 'part' holds 'tset'"):
        read({"label": NAMES, "part": [*parts[:-1], "tset"]})


def test_one_and_one_point_zero_are_one_class(read):
    labels = [f"{label}{'.0' * (row % 2)}" for row, label in enumerate(Y)]
    assert read({"label": labels}).index.labels == list(map(str, Y))


def test_an_empty_label_column_does_not_hand_its_role_to_another(read):
    with pytest.raises(InputError, match="every label is missing"):
        read({"label": "", "site": ["north", "south"] * 30})


def test_rows_without_a_label_are_kept_with_a_note(read):
    dataset = read({"label": ["NA", "", "?", *NAMES[3:]]})
    assert dataset.index.labels == ["", "", "", *NAMES[3:]]
    assert "3 sample(s) have no label" in " ".join(dataset.index.notes)
