import shutil

import pytest
from helpers import one_experiment, write_images
from PIL import Image

from tangentlab.catalogue.methods import METHODS
from tangentlab.evaluation.results import Result
from tangentlab.report import findings, mistakes, words
from tangentlab.report.products import write
from tangentlab.report.style import Looks


def test_a_steady_lead_wins(experiment):
    made = experiment({"b": ("pca", [6, 7, 6, 7]), "a": ("lltsa", [0, 0, 0, 0])})
    assert words.headline(made) == "a wins with 100.00% accuracy, 54.17 points ahead of b."
    assert "The 4 splits can tell the two apart" in words.verdict(made)


def test_a_lead_that_only_the_uncorrected_test_would_trust_is_not_a_win(experiment):
    made = experiment({"a": ("lltsa", [0, 0, 0, 0]), "b": ("pca", [1, 3, 1, 3])})
    assert "wins" not in words.headline(made)
    assert "cannot tell the two apart" in words.verdict(made)


def test_one_split_gets_mcnemars_test(experiment):
    made = experiment({"a": ("lltsa", [0]), "b": ("pca", [6])})
    assert "exact McNemar test, p = 0.031" in words.verdict(made)  # 2 / 2⁶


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
    project.configure(one_experiment("faces", {"ndane": {"n_neighbors": 2, "degree": 1}}))
    project.run()
    page = (project.folder / "results/report.html").read_text()
    assert "identical to a training sample: 3 per split" in page
    assert "Each rebuilt from training images" in page
    assert (project.folder / "results/e/figures/reconstructions-ndane.pdf").exists()
    accuracy = project.accuracies()["ndane"]
    assert f"ndane & {accuracy:.2f}" in (project.folder / "results/e/table.tex").read_text()


def test_one_far_sample_dominates_its_coordinate(random):
    embedding = random.normal(size=(50, 3))
    assert findings.dominant_samples(embedding) == []
    embedding[7, 2] = 100
    assert findings.dominant_samples(embedding) == [7]
