import io

import helpers
import numpy as np
import pandas as pd
import pytest

from tangentlab.errors import InputError

CLEAN = """\
id,label,group,rms,peak µm
a,inner race,r1,0.125,1200.5
b,外圈,r2,-1.5,980
c,inner race,r3,2e-3,1500.25
d,外圈,r4,4,7
"""
VALUES = [[0.125, 1200.5], [-1.5, 980], [0.002, 1500.25], [4, 7]]
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture
def read(tmp_path):
    def read(text, saved_as="utf-8", **keys):
        (tmp_path / "a.csv").write_bytes(text.encode(saved_as))
        return helpers.read(tmp_path / "a.csv", **keys)

    return read


def assert_clean(dataset):
    index = dataset.index
    assert dataset.samples.tolist() == VALUES
    assert (index.ids, index.labels) == (list("abcd"), ["inner race", "外圈"] * 2)
    assert (index.groups, dataset.kind.columns) == (["r1", "r2", "r3", "r4"], ["rms", "peak µm"])


FORMS = {
    "clean": CLEAN,
    "bom and crlf": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces after commas": CLEAN.replace(",", ", "),
    "decimal commas": GERMAN,
    "thousands points": GERMAN.replace("1200", "1.200"),
    "thousands commas": CLEAN.replace("1200.5", '"1,200.5"'),
    "minus sign": CLEAN.replace("-1.5", "−1.5"),
    "title": "Bearing test\nExported 2024-03-01, rig 2\n\n" + CLEAN,
    "padded title": "sep=;\nBearing test;;;;\n;;;;\n" + GERMAN,
    "empty rows": CLEAN.replace("\n", "\n\n,,,,\n"),
    "empty columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_resaved_table_gives_the_clean_result(read, form):
    assert_clean(read(FORMS[form]))


def test_excel_and_parquet_give_the_clean_result(tmp_path):
    frame = pd.read_csv(io.StringIO(CLEAN))
    frame.set_axis([7, 3, 9, 1]).to_parquet(tmp_path / "a.parquet")
    with pd.ExcelWriter(tmp_path / "a.xlsx") as book:
        pd.DataFrame({"About": ["rig 2"]}).to_excel(book, sheet_name="notes", index=False)
        frame.to_excel(book, sheet_name="data", startrow=2, startcol=1)
    for name in "a.parquet", "a.xlsx":
        assert_clean(helpers.read(tmp_path / name))


def test_two_sheets_of_data_need_a_choice(tmp_path):
    frame = pd.read_csv(io.StringIO(CLEAN))
    with pd.ExcelWriter(tmp_path / "a.xlsx") as book:
        frame[:2].to_excel(book, sheet_name="old")
        frame.to_excel(book, sheet_name="new")
    with pytest.raises(InputError, match=r"'old', 'new'.*`sheet`"):
        helpers.read(tmp_path / "a.xlsx")
    assert_clean(helpers.read(tmp_path / "a.xlsx", sheet="new"))


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "gb18030"])
def test_another_encoding_is_named_as_the_cause_and_can_be_given(read, encoding):
    with pytest.raises(InputError, match="encoding is not UTF-8"):
        read(CLEAN, encoding)
    assert_clean(read(CLEAN, encoding, encoding=encoding))


@pytest.mark.parametrize(
    ("text", "mark", "first"),
    [("label\tx\na\t1,200\nb\t980\n", ".", 1200), ("label;x\na;1.200\nb;980\n", ",", 1200)],
)
def test_a_mark_that_could_be_either_is_not_guessed(read, text, mark, first):
    with pytest.raises(InputError, match=r"row 2.*`decimal"):
        read(text)
    assert read(text, decimal=mark).samples[0, 0] == first


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("980", "high", "row 3, column 'peak µm' holds 'high'"),
        ("980", "inf", "row 3, column 'peak µm' holds 'inf'"),
        ("0.125", "0.125 g", "row 2, column 'rms' holds '0.125 g'"),
        ("r2", "", "row 3, column 'group' is empty"),
        ("-1.5", "-1,5", "row 3 has 6 cells"),
        ("b,", "a,", "several samples are named 'a'"),
        ("peak µm", "rms", "several columns are named 'rms'"),
    ],
)
def test_a_bad_cell_is_reported_by_row_and_column(read, old, new, message):
    with pytest.raises(InputError, match=message):
        read(CLEAN.replace(old, new))


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("", range(30)),
        ("Unnamed: 0", range(0, 90, 3)),
        ("shuffled", np.arange(30) * 7 % 30),
        ("serial", np.arange(30) ** 2),
        ("Machine ID", np.arange(30) // 10),
        ("time (s)", np.arange(30) / 8),
        ("part", ["train", "Test"] * 15),
    ],
)
def test_bookkeeping_never_becomes_a_feature_unnoticed(read, random, name, values):
    frame = pd.DataFrame({name: values, "NO": random.random(30), "label": ["a", "b"] * 15})
    dataset = read(frame.to_csv(index=False))
    assert dataset.kind.columns == ["NO"]
    assert repr(name) in " ".join(dataset.index.notes)


def test_labels_are_text_as_written(read):
    assert read("label,x\nNa,1.5\n007,2\nNone,3\n").index.labels == ["Na", "007", "None"]


@pytest.mark.parametrize("cell", ["inf", "#DIV/0!", "about 3"])
def test_a_bad_cell_does_not_turn_the_first_row_into_a_header(read, cell):
    with pytest.raises(InputError, match="row 1, column '1'"):
        read(f"{cell},0.5,a\n0.1,0.2,a\n0.3,0.1,b\n0.4,0.7,b\n")


def test_columns_can_be_named_for_each_role(read):
    text = "n,kind,rig,side,x1,x2\n" + "".join(f"{n},{n % 2},A,train,{n},0.5\n" for n in range(6))
    dataset = read(text, label="kind", id="n", group="rig", features=["x*"])
    index = dataset.index
    assert (index.ids, index.labels, index.groups) == (list("012345"), list("010101"), ["A"] * 6)
    assert (dataset.kind.columns, index.extra) == (["x1", "x2"], {"side": ["train"] * 6})


def test_two_columns_that_could_be_the_label_are_listed(read):
    with pytest.raises(InputError, match=r"'fault', 'rig' could each be the label.*`label`"):
        read("fault,rig,x\na,p,1.5\na,q,2\nb,p,3\n")


@pytest.mark.parametrize("header", ["", "species,400,410\n", "species,a,b\n"])
def test_no_sample_is_lost_to_a_header_and_no_header_is_a_sample(read, header):
    dataset = read(header + "oak,0.5,0.25\nash,0.75,0.5\noak,1.5,1\nash,2,0.5\n")
    assert dataset.index.labels == ["oak", "ash", "oak", "ash"]


def test_a_long_table_is_read_whole_and_a_late_fault_is_found(read, random):
    frame = pd.DataFrame(random.normal(size=(3000, 30))).add_prefix("f")
    text = frame.to_csv(index=False)
    dataset = read(text)
    np.testing.assert_array_equal(dataset.samples, frame)
    assert dataset.index.labels is None
    with pytest.raises(InputError, match="row 3002, column 'f1' is empty"):
        read(text + "1\n")
