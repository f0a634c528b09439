"""After each kind of edit, exactly the jobs that it touches run again."""

import os
import shutil

import pytest
from helpers import Project, one_experiment, write_images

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
    project.write_blobs()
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
    edit(project, "methods/lltsa.py", '"""Linear local', '# A remark.\n"""The linear local')
    edit(project, "methods/lltsa.py", '"""Sum what', '"""Add up what')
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
    edit(project, "methods/lltsa.py", "\ndef ", "\nEDITED = 1\ndef ")
    assert project.run() == ONE_METHOD


def test_code_that_a_method_imports(project):
    edit(project, "methods/least_squares.py", "UNSURE = ", "UNSURE = 2 * ")
    assert project.run() == ONE_METHOD


def test_code_that_a_relative_import_or_a_package_brings(project):
    (project.use_own_source() / "methods/extra.py").write_text("VALUE = 1\n")
    edit(project, "methods/lltsa.py", "\ndef ", "\nfrom . import extra\ndef ")
    project.run()
    edit(project, "methods/extra.py", "1", "2")
    assert project.run() == ONE_METHOD
    edit(project, "report/__init__.py", '."""', '."""\nEDITED = 1')
    assert project.run() == {"report": 1}


def test_a_new_method(project):
    change(project, "e.methods.baseline", {})
    assert project.run() == ONE_METHOD


def test_an_entry_that_stops_projecting_leaves_no_embedding_behind(project):
    change(project, "e.methods.lltsa", {"method": "baseline"})
    assert project.run() == ONE_METHOD
    assert not (project.folder / "results/e/embeddings/lltsa.csv").exists()


def test_a_new_experiment(project):
    change(project, "new", {"dataset": "other", "split": {"folds": 3}, "methods": {"baseline": {}}})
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
