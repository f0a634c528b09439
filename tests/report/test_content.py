import csv
import shutil
from itertools import combinations
from math import dist

import pytest
from helpers import one_experiment, write_images
from matplotlib.colors import to_hex, to_rgb
from PIL import Image

from tangentlab.catalogue.methods import METHODS
from tangentlab.evaluation.results import Result
from tangentlab.evaluation.scores import dominant_samples
from tangentlab.report import findings, mistakes, scatter
from tangentlab.report.products import write
from tangentlab.report.style import Looks


def test_curves_and_mistakes_follow_from_the_outcomes(experiment):
    made = experiment({"a": ("lltsa", [1, 5])})
    (result,) = made.results
    assert findings.score_by_dimension(result) == pytest.approx({2: 60, 3: 80})
    assert findings.best_k(result) == {2: 9, 3: 5}
    assert mistakes.recall(made, result).tolist() == [37.5, 87.5, 100]
    assert mistakes.confusions(made, result) == {(0, 1): 5, (1, 2): 1}
    assert mistakes.misses(made, result, 1) == [(1, 1, 2, 2)]
    assert [mistakes.rank_accuracy(result, k) for k in (1, 2)] == pytest.approx([75, 100])


def test_the_open_set_accepts_only_below_the_threshold(experiment):
    made = experiment({"a": ("lltsa", [3])}, open_set={"false_accept_rate": 0.1})
    found = mistakes.open_set(made.results[0])
    assert (found.false_accept, found.correct_accept) == (25, 50)
    assert found.false_accepts.tolist() == [0, 25, 50, 75, 100]
    assert found.correct_accepts.tolist() == [0, 50, 75, 75, 75]


def test_methods_differ_in_colour_and_entries_of_one_method_in_line():
    results = [Result(method, method, None, []) for method in list(METHODS)[:15]]
    first, second = Result("lltsa", "lltsa", None, []), Result("cosine", "lltsa", None, [])
    looks = Looks([*results, first, second])
    assert len({looks(result)["color"] for result in results}) == 15
    assert looks(first)["color"] == looks(second)["color"]
    assert looks(first)["linestyle"] != looks(second)["linestyle"]


def test_the_default_methods_are_far_apart_in_colour():
    results = [Result(m, m, None, []) for m in ("baseline", "pca", "lltsa", "ndane", "auto")]
    colours = [to_rgb(Looks(results)(result)["color"]) for result in results]
    assert min(dist(*pair) for pair in combinations(colours, 2)) > 0.29


def test_an_embedding_of_few_classes_has_their_legend(experiment):
    made = experiment({"a": ("pca", [0])}, classes=["_x", "y", "z"])
    figure = scatter.embedding(made, made.results[0])
    (legend,) = figure.legends
    assert [text.get_text() for text in legend.texts] == ["_x", "y", "z"]
    (points,) = figure.axes[0].collections
    first = points.get_offsets()[:, 0].tolist().index(made.trained["a"].plane[0, 0])
    assert to_hex(points.get_facecolors()[first]) == legend.legend_handles[0].get_color()


def test_the_readers_notes_are_not_folded_away(experiment, tmp_path):
    made = experiment({"a": ("auto", [1])}, source={"show_samples": False})
    made.index.notes.append("The group is column patient.")
    write([made], tmp_path / "report.html")
    unfolded = (tmp_path / "report.html").read_text().partition("<details>")[0]
    assert "The group is column patient." in unfolded


def test_hiding_samples_clears_their_figures_and_keeps_a_users_copy(experiment, tmp_path):
    page, figures = tmp_path / "report.html", tmp_path / "e/figures"
    write([experiment({"a": ("auto", [1, 2])})], page)
    assert "data:image/png" in page.read_text()
    shutil.copy(figures / "samples.pdf", figures / "mine.pdf")
    write([experiment({"a": ("auto", [1, 2])}, source={"show_samples": False})], page)
    assert "data:image/png" not in page.read_text()
    left = {path.stem for path in figures.iterdir()}
    assert left == {"scores", "rank", "recall", "confusions", "embedding-a", "mine"}


def test_the_workflow_reports_on_images_of_mixed_sizes_with_a_duplicate(project):
    faces = project.folder / "faces"
    write_images(faces)
    Image.open(faces / "s3/1.png").resize((9, 12)).save(faces / "s3/1.png")
    for number in range(2, 7):
        shutil.copy(faces / "s2/1.png", faces / f"s2/{number}.png")
    methods, split = {"ndane": {"n_neighbors": 2, "degree": 1}}, {"folds": 2, "copies": "apart"}
    project.configure(one_experiment("faces", methods, split=split))
    project.run()
    page = (project.folder / "results/report.html").read_text()
    assert "a copy of, a training sample: 3 per split" in page.partition("</header>")[0]
    assert "Each rebuilt from training images" in page
    assert (project.folder / "results/e/figures/reconstructions-ndane.pdf").exists()
    with (project.folder / "results/e/summary.csv").open() as file:
        row = next(csv.DictReader(file))
    assert list(row)[12:14] == ["open_set_accuracy_mean", "balanced_accuracy_std"]
    assert f"(chance: {float(row['chance_accuracy']):.2f}%)" in page
    assert row["ranked_by"] == "accuracy"
    accuracy = project.accuracies()["ndane"]
    assert f"ndane & {accuracy:.2f}" in (project.folder / "results/e/table.tex").read_text()


def test_one_far_sample_dominates_its_coordinate(random):
    embedding = random.normal(size=(50, 3))
    assert dominant_samples(embedding) == []
    embedding[7, 2] = 100
    assert dominant_samples(embedding) == [7]
