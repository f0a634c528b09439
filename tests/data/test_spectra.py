"""Spectra: which tables are such, and the steps that suit them."""

import numpy as np
import pandas as pd
import pytest
from helpers import read
from scipy.signal import savgol_filter
from scipy.stats import zscore

from tangentlab.errors import InputError
from tangentlab.prepare.spectra import derivative, snv

AXIS = np.linspace(1800.5, 900, 50)
ROUGH = np.random.default_rng(0).normal(size=(12, 50))
SMOOTH = np.sin(AXIS / 100 + ROUGH[:, :1])
LABELS = ["ash", "elm", "oak"] * 4


@pytest.mark.parametrize(
    ("names", "values", "keys", "kind", "has_axis"),
    [
        (AXIS, ROUGH, {}, "spectra", True),
        ([f"{x} nm" for x in AXIS], ROUGH, {}, "spectra", True),
        ([f"X{x}" for x in AXIS], SMOOTH, {}, "spectra", True),
        (range(50), SMOOTH, {}, "spectra", False),
        (range(50), ROUGH, {"kind": "spectra"}, "spectra", False),
        (range(50), ROUGH, {}, "table", False),
        ([f"gene{7 * n}" for n in range(50)], ROUGH, {}, "table", False),
        (["moisture", *AXIS[1:]], SMOOTH, {}, "table", False),
        (AXIS, SMOOTH, {"kind": "table"}, "table", False),
    ],
)
def test_a_header_is_an_axis_if_it_says_so_or_the_values_do(
    tmp_path, names, values, keys, kind, has_axis
):
    pd.DataFrame(values, columns=names).assign(label=LABELS).to_csv(tmp_path / "a.csv", index=False)
    found = read(tmp_path / "a.csv", **keys)
    assert found.kind.name == kind
    assert getattr(found.kind, "axis", []) == (AXIS.tolist() if has_axis else [])
    np.testing.assert_allclose(found.samples, values)


def test_the_olive_oils_are_the_same_in_rows_and_in_columns(shared_data):
    rows = read(shared_data / "spectra/Olive_Oils_Quadrum.csv")
    columns = read(shared_data / "spectra/FTIR_Spectra_olive_oils.csv")
    np.testing.assert_array_equal(rows.samples, columns.samples)
    assert rows.kind.axis == columns.kind.axis
    assert (rows.index.labels, rows.index.groups) == (columns.index.labels, columns.index.groups)
    assert (rows.kind.n_points, len(set(rows.index.groups))) == (570, 60)


def test_files_on_other_grids_are_brought_to_the_usual_one(tmp_path):
    for number, count in enumerate([400, 300, 300, 300]):
        nm = np.linspace(900, 1800, count)
        np.savetxt(tmp_path / f"{LABELS[number]}{number}.txt", np.c_[nm, np.sin(nm / 10)])
    found = read(tmp_path, label_pattern=r"^(\D+)")
    assert found.kind.name == "spectra"
    np.testing.assert_allclose(found.samples, [np.sin(nm / 10)] * 4, atol=1e-3)


def test_a_column_beside_the_axis_is_named(tmp_path):
    pd.DataFrame(SMOOTH, columns=["moisture", *AXIS[1:]]).to_csv(tmp_path / "a.csv", index=False)
    with pytest.raises(InputError, match=r"'moisture'.*ignore"):
        read(tmp_path / "a.csv", kind="spectra")


def test_the_steps_agree_with_scipy():
    np.testing.assert_allclose(snv(ROUGH), zscore(ROUGH, axis=1))
    for order in 1, 2:
        np.testing.assert_allclose(derivative(ROUGH, order), savgol_filter(ROUGH, 11, 2, order))
