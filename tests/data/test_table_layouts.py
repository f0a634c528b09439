"""Tables in the layouts and formats that people have them in."""

import gzip
import shutil

import numpy as np
import pandas as pd
import pytest
from helpers import blobs, read
from sklearn.datasets import dump_svmlight_file

from tangentlab.errors import InputError

X, Y = blobs(3, 10, 12)
NAMES = np.array(["ash", "elm", "oak"])[Y].tolist()
AXIS = 900.5 + 10 * np.arange(12)
FRAME = pd.DataFrame(X).add_prefix("f").assign(kind=NAMES)
CSV = FRAME.to_csv(index=False)


def arff(path):
    numeric = "".join(f"@attribute {name} numeric\n" for name in FRAME.columns[:-1])
    head = f"% trees\n@relation t\n{numeric}@attribute class {{ash,elm,oak}}\n@data\n"
    path.write_text(head + CSV.partition("\n")[2])


def two_axes(path):
    axes = [",".join([unit, *map(str, a), ""]) for unit, a in [("nm", AXIS), ("cm-1", 1e7 / AXIS)]]
    body = FRAME.rename(index="scan{}".format).to_csv(header=False)
    path.write_text(f"{axes[0]}label\n{axes[1]}\n{body}")


def workbook(path):
    FRAME.to_excel(path.with_suffix(".xlsx"), index=False)
    path.with_suffix(".xlsx").rename(path)


def file_each(path):
    for number, (row, name) in enumerate(zip(X, NAMES, strict=True)):
        (path / name).mkdir(parents=True, exist_ok=True)
        pd.DataFrame({"nm": AXIS, "a": row}).to_csv(path / name / f"{number}.csv", index=False)


def zipped(path):
    file_each(path.with_suffix(""))
    shutil.make_archive(path.with_suffix(""), "zip", path.with_suffix(""))


WRITERS = {
    "t.arff": arff,
    "t.csv.gz": lambda path: path.write_bytes(gzip.compress(CSV.encode())),
    "t.all-data": lambda path: path.write_text("30\n12\n3\n" + CSV.partition("\n")[2]),
    "workbook.csv": workbook,
    "r.txt": lambda path: FRAME.to_csv(path, sep=" ", index_label=False, quoting=2),
    "comment.csv": lambda path: path.write_text("# exported, by hand\n# " + CSV),
    "savetxt.txt": lambda path: path.write_text("# " + CSV.replace(",", " ")),
    "tabs.txt": lambda path: path.write_text(CSV.replace(",", "\t").replace("\t-", "\t\t-")),
    "axes.csv": two_axes,
    "index.parquet": lambda path: FRAME.set_axis(np.arange(30) ** 2 % 61).to_parquet(path),
    "list.parquet": lambda path: pd.DataFrame({"x": list(X), "kind": NAMES}).to_parquet(path),
    "partitioned": lambda path: FRAME.to_parquet(path, partition_cols=["kind"]),
    "strings.csv": lambda path: pd.DataFrame(
        {"kind": NAMES, "pixels": [" ".join(map(str, row)) for row in X]}
    ).to_csv(path, index=False),
    "files": file_each,
    "files.zip": zipped,
}


@pytest.mark.parametrize("name", WRITERS)
def test_every_layout_gives_the_same_samples_and_again_with_the_keys_found(tmp_path, name):
    WRITERS[name](tmp_path / name)
    first = read(tmp_path / name)
    for dataset in first, read(tmp_path / name, **first.index.found):
        # openpyxl writes 16 digits.
        np.testing.assert_allclose(dataset.samples, X, rtol=1e-15 * (name == "workbook.csv"))
        assert (dataset.index.labels, dataset.index.ids) == (NAMES, first.index.ids)


def test_libsvm_is_read(tmp_path):
    dump_svmlight_file(X.clip(0), Y, str(tmp_path / "t.txt"), zero_based=False)
    dataset = read(tmp_path / "t.txt")
    np.testing.assert_allclose(dataset.samples, X.clip(0))
    assert dataset.index.labels == list(map(str, Y))


def test_samples_in_columns_are_hinted_at_and_read(tmp_path):
    names = [f"{name}_{number}" for number, name in enumerate(NAMES)]
    pd.DataFrame(X.T, pd.Index(AXIS, name="nm"), names).to_csv(path := tmp_path / "t.csv")
    assert "`samples_in: columns`" in " ".join(read(path).index.notes)
    dataset = read(path, samples_in="columns", label_pattern="(.*)_")
    assert (dataset.samples.tolist(), dataset.index.labels) == (X.tolist(), NAMES)


def test_a_pandas_index_names_the_samples(tmp_path):
    FRAME.set_axis(np.arange(30) ** 2 % 61).to_parquet(tmp_path / "t.parquet")
    assert read(tmp_path / "t.parquet").index.ids[:4] == ["0", "1", "4", "9"]


def test_wavelengths_with_three_and_four_decimals_are_a_header(tmp_path):
    rows = "".join(f"{n % 2},7,{name},0.5,0.{n},0.25\n" for n, name in enumerate(NAMES))
    (tmp_path / "t.csv").write_text("batch,code,origin,798.892,800.8215,802.751\n" + rows)
    assert read(tmp_path / "t.csv").kind.columns[-3:] == ["798.892", "800.8215", "802.751"]


@pytest.mark.parametrize("repeats", [2, 20])
def test_an_unclosed_quote_is_reported_by_row(tmp_path, repeats):
    lines = pd.concat([FRAME] * repeats).to_csv(index=False).splitlines()
    lines[-31] = lines[-31].replace("oak", '"oak')
    (tmp_path / "t.csv").write_text("\n".join(lines))
    with pytest.raises(InputError, match=f"row {len(lines) - 30} opens a quote"):
        read(tmp_path / "t.csv")


def test_formulas_that_were_never_calculated_are_named(tmp_path):
    FRAME.assign(f1="=A2*2").to_excel(tmp_path / "t.xlsx", index=False)
    with pytest.raises(InputError, match="cell B2 holds a formula"):
        read(tmp_path / "t.xlsx")


def test_a_file_of_unknown_sort_is_named_as_such(tmp_path):
    (tmp_path / "t.sav").write_bytes(bytes(range(256)))
    with pytest.raises(InputError, match="this sort of file cannot be read"):
        read(tmp_path / "t.sav")


def test_a_file_on_another_range_is_refused(tmp_path):
    file_each(tmp_path)
    pd.DataFrame({"nm": AXIS + 500, "a": X[0]}).to_csv(tmp_path / "oak/odd.csv", index=False)
    with pytest.raises(InputError, match=r"oak/odd\.csv.*cover its range"):
        read(tmp_path)


@pytest.mark.parametrize(
    ("name", "keys", "shape", "n_classes"),
    [
        ("tables/BreastTissue.xls", {}, (106, 9), 6),
        ("tables/SAheart.txt", {"label": "chd"}, (462, 9), 2),
        ("tables/ecoli.data", {}, (336, 7), 8),
        ("tables/glass.data", {"label": "11"}, (214, 9), 6),
        ("tables/heart.csv", {}, (1025, 13), 2),
        ("tables/horse-colic.data", {"label": "24"}, (300, 26), 2),
        ("tables/ionosphere.csv", {}, (351, 34), 2),
        ("tables/iris.arff", {}, (150, 4), 3),
        ("tables/penguins.csv", {"label": "species"}, (344, 6), 3),
        ("tables/seeds_dataset.txt", {"label": "8"}, (210, 7), 3),
        ("tables/sonar.all-data", {}, (208, 60), 2),
        ("tables/winequality-white.csv", {"label": "quality"}, (4898, 11), 7),
        ("spectra/Olive_Oils_Quadrum.csv", {}, (120, 570), 4),
        ("spectra/FTIR_Spectra_olive_oils.csv", {"samples_in": "columns"}, (120, 570), 4),
    ],
)
def test_published_tables_have_their_published_sizes(shared_data, name, keys, shape, n_classes):
    dataset = read(shared_data / name, **keys)
    assert (dataset.samples.shape, len(set(dataset.index.labels))) == (shape, n_classes)


@pytest.mark.parametrize("late", ["2.50", "", "NA", " 2.50"])
def test_a_long_table_keeps_the_text_of_columns_that_start_like_measurements(tmp_path, late):
    rows = [f"{n / 7:.3f},{1 + n % 2}.50,{n % 3}.10" for n in range(400)]
    (tmp_path / "long.csv").write_text("\n".join(["x,y,label", *rows, f"1.25,{late},0.10\n"]))
    dataset = read(tmp_path / "long.csv")
    assert set(dataset.index.labels) == {"0.10", "1.10", "2.10"}
    np.testing.assert_array_equal(dataset.samples[-1], [1.25, 2.5 if "5" in late else np.nan])


def test_dashes_for_units_are_no_sample(tmp_path):
    (tmp_path / "t.csv").write_text("a,b,label\n-,-,\n1.5,2,x\n3.5,7,y\n2.5,4,x\n0.5,9,y\n")
    assert read(tmp_path / "t.csv").index.labels == ["x", "y", "x", "y"]
