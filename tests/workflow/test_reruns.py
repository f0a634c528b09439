"""After each kind of edit, exactly the jobs that it touches run again."""

import os
import shutil

import numpy as np
import pytest
from helpers import Project, blobs, one_experiment, write_images

TAIL = {"summarize": 1, "report": 1}
ONE_METHOD = {"fit": 1, "evaluate": 1, "train": 1} | TAIL
FROM_SPLIT = {"split": 1, "pca": 1, "graph": 1, "fit": 2, "evaluate": 2, "train": 2} | TAIL


def configuration():
    methods = {"lltsa": {"pca": 8, "n_neighbors": 6, "n_components": 3}, "ndane": {"degree": 1}}
    config = one_experiment("faces", methods, split={"train_per_class": 4, "repeats": 2})
    config["datasets"]["other"] = {"path": "blobs.npz"}
    other = {"dataset": "other", "split": {"folds": 2}, "methods": {"baseline": {}}}
    config["experiments"]["other"] = other
    return config


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("finished"))
    write_images(project.folder / "faces")
    X, y = blobs()
    np.savez(project.folder / "blobs.npz", X=X, y=y, side=["train", "test"] * 24)
    project.use_own_source()
    project.configure(configuration())
    project.run()
    return project.folder


@pytest.fixture
def project(finished, tmp_path):
    """A copy of a finished run."""
    project = Project(shutil.copytree(finished, tmp_path / "copy"))
    project.use_own_source()
    return project


def edit(project, name, old, new):
    path = project.use_own_source() / name
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def change(project, path, value):
    config = configuration()
    section, (*keys, last) = config["experiments"], path.split(".")
    for key in keys:
        section = section[key]
    section[last] = value
    project.configure(config)


def test_nothing_a_comment_a_docstring_or_a_touch(project):
    assert project.run() == {}
    edit(
        project, "methods/alignment/lltsa.py", '"""Linear local', '# A remark.\n"""The linear local'
    )
    edit(project, "methods/alignment/lltsa.py", '"""Steps 2 to 5', '"""The steps 2 to 5')
    (project.folder / "faces/s1/1.png").touch()
    assert project.run() == {}


def test_the_template_or_a_figures_code(project):
    edit(project, "report/templates/report.html", "</html>", "<p>A footer</html>")
    assert project.run() == {"report": 1}
    assert "A footer" in (project.folder / "results/report.html").read_text()
    edit(project, "report/findings.py", "\ndef ", "\nEDITED = 1\ndef ")
    assert project.run() == {"report": 1}


def test_n_components(project):
    change(project, "e.methods.lltsa.n_components", 4)
    assert project.run() == ONE_METHOD
    assert '"n_components": 4' in project.table("summary")[0]["params"]


def test_a_methods_code(project):
    edit(project, "methods/alignment/lltsa.py", "\ndef ", "\nEDITED = 1\ndef ")
    assert project.run() == ONE_METHOD


def test_code_that_a_method_imports(project):
    edit(project, "numerics/least_squares.py", "UNSURE = ", "UNSURE = 2 * ")
    assert project.run() == ONE_METHOD


def test_code_that_a_relative_import_or_a_package_brings(project):
    (project.use_own_source() / "methods/alignment/extra.py").write_text("VALUE = 1\n")
    edit(project, "methods/alignment/lltsa.py", "\ndef ", "\nfrom . import extra\ndef ")
    project.run()
    edit(project, "methods/alignment/extra.py", "1", "2")
    assert project.run() == ONE_METHOD
    edit(project, "report/__init__.py", '."""', '."""\nEDITED = 1')
    assert project.run() == {"report": 1}


def test_a_step_reruns_only_where_it_is_used(project):
    edit(project, "prepare/images/descriptors.py", "\ndef ", "\nEDITED = 1\ndef ")
    edit(project, "catalogue/methods.py", '{"ridge": POSITIVE}', "RIDGE")
    assert project.run() == {}
    edit(project, "prepare/images/resize.py", "\ndef ", "\nEDITED = 1\ndef ")
    output = project.snakemake("--dry-run").stdout
    assert "reruns for experiments.e.preprocess: prepare/images/resize.py changed" in output
    assert "experiments.other" not in output


def test_an_upgraded_library_reruns_only_the_stages_that_used_it(project):
    def upgrade(library):
        record = project.folder / f"src/{library}-99.dist-info"
        record.mkdir()
        (record / "METADATA").write_text(f"Name: {library}\nVersion: 99\n")
        return project.run("--dry-run")

    assert upgrade("faiss_cpu") == upgrade("pymatreader") == {}
    assert upgrade("matplotlib") == {"report": 1}
    assert upgrade("pillow")["ingest"] == 1


def test_an_impossible_setting_is_refused_before_any_fit_though_the_split_is_cached(project):
    change(project, "e.methods", {"baseline": {}, "lltsa": {"n_neighbors": 5, "n_components": 9}})
    assert "experiments.e.methods.lltsa: n_neighbors=5 is too small" in project.fail()
    assert len(list(project.folder.glob("results/logs/fit/*"))) == 3
    project.configure(configuration())
    assert project.run() == {}


def test_a_target_is_a_product_or_gets_the_nearest_one(project):
    assert "Did you mean 'results/e/summary.csv'" in project.fail("results/e/sumary.csv")
    (project.folder / "results/e/table.tex").unlink()
    assert project.run("results/e/table.tex") == {"report": 1}
    assert "lltsa" in (project.folder / "results/e/table.tex").read_text()


def test_a_new_method(project):
    change(project, "e.methods.baseline", {})
    assert project.run() == ONE_METHOD


def test_an_entry_that_stops_projecting_leaves_no_embedding_behind(project):
    change(project, "e.methods.lltsa", {"method": "baseline"})
    assert project.run() == ONE_METHOD
    assert not (project.folder / "results/e/embeddings/lltsa.csv").exists()


def test_what_was_removed_from_the_configuration_is_named_and_kept(project):
    config = configuration()
    del config["experiments"]["other"], config["experiments"]["e"]["methods"]["lltsa"]
    project.configure(config)
    assert project.run() == TAIL
    idle = project.snakemake().stdout
    (line,) = (line for line in idle.splitlines() if line.startswith("No longer"))
    left = [
        "e/embeddings/lltsa.csv",
        "e/figures/embedding-lltsa.pdf",
        "e/models/lltsa.h5",
        "other/",
    ]
    assert line.partition(": ")[2].split(", ") == [f"results/{name}" for name in left]
    assert all((project.folder / "results" / name).exists() for name in left)


def test_a_new_experiment(project):
    change(
        project,
        "new",
        {"dataset": "other", "split": {"column": "side"}, "methods": {"baseline": {}}},
    )
    assert project.run() == {"split": 1} | ONE_METHOD


def test_a_larger_n_neighbors(project):
    change(project, "e.methods.lltsa.n_neighbors", 7)
    assert project.run() == {"graph": 1} | ONE_METHOD


def test_the_seed(project):
    before = project.table("predictions")
    change(project, "e.split.seed", 1)
    assert project.run() == FROM_SPLIT
    assert project.table("predictions") != before


@pytest.mark.parametrize("how", ["added", "removed", "edited"])
def test_an_image_inside_a_data_folder(project, how):
    image, other = project.folder / "faces/s1/1.png", project.folder / "faces/s2/1.png"
    if how == "added":
        shutil.copy(other, image.with_name("7.png"))
    elif how == "removed":
        image.unlink()
    else:
        before = image.stat()
        shutil.copy(other, image)
        os.utime(image, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert project.run() == {"ingest": 1, "preprocess": 1} | FROM_SPLIT


def test_settings_changed_and_changed_back_without_snakemakes_records(project):
    original = project.table("summary")
    change(project, "e.methods.lltsa.n_components", 4)
    shutil.rmtree(project.folder / ".snakemake")
    assert project.run() == ONE_METHOD
    project.configure(configuration())
    shutil.rmtree(project.folder / ".snakemake")
    assert project.run("results/report.html") == {"train": 1} | TAIL
    assert project.table("summary") == original


def test_single_stages_by_rule_name(project):
    assert project.run("--forcerun", "fit") == {
        "fit": 3,
        "evaluate": 3,
        "summarize": 2,
        "report": 1,
    }
    change(project, "e.split.seed", 1)
    assert project.run("--until", "graph") == {"split": 1, "pca": 1, "graph": 1}
