import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import ndtri

from tangentlab.data.dataset import Index
from tangentlab.evaluation.candidates import Candidate, Search
from tangentlab.evaluation.results import Outcome, Result
from tangentlab.evaluation.splits import Split
from tangentlab.report.content import ExperimentResults, ShownDataset
from tangentlab.report.latex import table
from tangentlab.report.verdict import Verdict
from tangentlab.stages.stored.datasets import joint_index

SEARCH = Search([Candidate(0, "pca", {}, {})], {})


def answered(labels, tests, hits, groups=None, identities=None):
    """hits: for each method, whether it gets each sample right; one row, or one for each split."""
    labels, rows, results = np.asarray(labels), np.arange(len(labels)), []
    for name, right in hits.items():
        outcomes = []
        for test, row in zip(tests, np.broadcast_to(right, (len(tests), len(rows))), strict=True):
            hit, truth = row[test], labels[test]
            scores = np.array([hit.mean(), np.mean([hit[truth == c].mean() for c in set(truth)])])
            outcomes.append(Outcome(0, None, {}, 0, scores, scores[None], rank=2 - hit))
        results.append(Result(name, "pca", SEARCH, outcomes))
    names = None if groups is None else list(map(str, groups))
    index = Index(list(map(str, rows)), list(map(str, labels)), names)
    splits = [Split(np.delete(rows, test), test, np.zeros(1)) for test in tests]
    shown = [ShownDataset("data", None, "", index, None)]
    identities = rows if identities is None else identities
    return ExperimentResults("e", None, shown, index, None, identities, splits, results, {})


def test_a_steady_lead_wins(experiment):
    verdict = Verdict.of(experiment({"b": ("pca", [6, 7, 6, 7]), "a": ("lltsa", [0, 0, 0, 0])}))
    assert verdict.headline == "a wins with 100.00% accuracy (chance: 33.33%)."
    assert "54.17 points ahead of b, and told apart from every other method" in verdict.trust
    assert [(row.name, row.gap) for row in verdict.rows] == [("a", ""), ("b", "−54.17")]


def test_a_leader_must_be_told_apart_from_the_third_row_too(experiment):
    errors = {"a": [0, 0, 0, 0], "b": [6, 7, 6, 7], "c": [12, 2, 12, 2]}
    verdict = Verdict.of(experiment({name: ("pca", each) for name, each in errors.items()}))
    assert verdict.headline.startswith("a scores highest")
    assert verdict.trust.startswith("No winner: a is not told apart from c (p = ")


def test_one_split_gets_mcnemars_test(experiment):
    verdict = Verdict.of(experiment({"a": ("lltsa", [0]), "b": ("pca", [6])}))
    assert verdict.rows[1].evidence == "p = 0.031"  # 2 / 2⁶


def test_testing_a_few_samples_again_and_again_makes_no_winner(experiment):
    verdict = Verdict.of(experiment({"a": ("lltsa", [0] * 20), "b": ("pca", [3] * 20)}))
    assert verdict.rows[1].evidence == "not told apart, p = 0.25"  # 2 / 2³


@pytest.mark.parametrize("together", ["groups", "identities"])
@pytest.mark.parametrize("splits", [1, 5])
def test_a_lead_on_one_recording_is_no_win(together, splits):
    recording = np.arange(800) // 40
    hits = {"a": recording >= 0, "b": recording != 3}
    given = recording % 2, [np.arange(400)] * splits, hits
    assert "a wins" in Verdict.of(answered(*given)).headline
    verdict = Verdict.of(answered(*given, **{together: recording}))
    assert verdict.headline.startswith("a scores highest")
    assert "not told apart from b (p = 1.00). The 400 test samples count as 10," in verdict.trust


def test_a_test_set_without_groups_is_not_one_group():
    rows = np.arange(40)
    made = answered(rows % 2, [rows[20:]], {"a": rows >= 0, "b": rows < 30}, groups=rows // 5)
    own, new = made.index.take(rows[:20]), replace(made.index.take(rows[20:]), groups=None)
    shown = [replace(made.datasets[0], index=index) for index in (own, new)]
    made = replace(made, datasets=shown, index=joint_index(shown))
    assert "a wins" in Verdict.of(made).headline


def test_very_unequal_classes_are_ranked_by_balanced_accuracy(experiment):
    place = np.arange(400) % 200
    rare = place < 10
    made = answered(rare, [np.arange(200)], {"lazy": ~rare, "keen": (place < 181) & (place > 0)})
    assert Verdict.of(made).headline == (
        "keen wins with 90.00% balanced accuracy (chance: 50.00%); "
        "its plain accuracy is 90.00% (chance: 95.00%)."
    )
    made = replace(made, settings=experiment({"a": ("pca", [0])}).settings)
    assert "lazy & 50.00 & 95.00" in table(made)


@pytest.mark.parametrize(
    ("sizes", "balanced"),
    [([75, 25], True), ([70, 30], False), ([50, 50, 5], True), ([10] * 20 + [1], False)],
)
def test_which_classes_are_very_unequal(sizes, balanced):
    labels = np.tile(np.repeat(range(len(sizes)), sizes), 2)
    assert answered(labels, [np.arange(sum(sizes))], {}).by_balanced == balanced


def test_a_best_score_at_chance_is_called_so():
    rows = np.arange(200)
    rare = rows % 20 == 0
    verdict = Verdict.of(answered(rare, [rows[:100]], {"a": ~rare, "b": ~rare & (rows > 12)}))
    assert verdict.headline.startswith("a scores highest with 50.00% balanced accuracy")
    assert verdict.headline.endswith("That is no better than chance.")
    verdict = Verdict.of(answered(rows % 2, [rows[:100]], {"a": rows < 54, "b": rows < 30}))
    assert verdict.headline == (
        "a scores highest with 54.00% accuracy (chance: 50.00%). That may be no better than chance."
    )


def test_chance_guesses_the_largest_class_of_training_and_not_of_the_test():
    labels = np.repeat(list("abab"), [4, 6, 7, 3])
    verdict = Verdict.of(answered(labels, [np.arange(10)], {"a": True}))
    assert "(chance: 40.00%)" in verdict.headline


def test_an_open_set_has_both_figures_in_the_headline(experiment):
    made = experiment({"a": ("lltsa", [3])}, open_set={"false_accept_rate": 0.1})
    headline = Verdict.of(made).headline
    assert "75.00% accuracy on known classes" in headline
    assert "accepts and rightly names 50.00% of known samples, and accepts 25.00%" in headline


def test_an_open_set_names_a_method_that_rejects_less(experiment):
    made = experiment({"a": ("pca", [0]), "b": ("pca", [3])}, open_set={"false_accept_rate": 0.1})
    made.results[0].outcomes[0].strangeness[:] = 1
    assert "b rightly names the most: 50.00%." in " ".join(Verdict.of(made).cautions)


def test_classes_on_one_side_only_are_named():
    labels = np.array(["cat", "dog", "foxes", "cat", "dog", "fox"]).repeat(4)
    verdict = Verdict.of(answered(labels, [np.arange(12)], {"a": labels != "foxes"}))
    untrained, untested = verdict.cautions
    assert "66.67% accuracy (chance: 33.33%)" in verdict.headline
    assert "no sample to train on: 'foxes'. That makes 33.33%" in untrained
    assert "If 'foxes' means 'fox'" in untrained
    assert untested.startswith("Never tested, so the scores say nothing of it: 'fox'.")


def test_copies_across_a_split_get_a_caution(experiment):
    (caution,) = Verdict.of(experiment({"a": ("pca", [0])})).cautions
    assert "the same as, or a copy of, a training sample: 1 per split (8.33%)" in caution


def test_a_given_split_that_divides_a_group_gets_a_caution():
    made = answered([0, 1] * 4, [np.arange(5, 8)], {"a": [True] * 8}, np.arange(8) // 2)
    assert "divides groups, such as '2': 1 test" in Verdict.of(made).cautions[0]


def test_the_verdict_needs_no_matplotlib():
    code = "import sys, tangentlab.report.verdict; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def share_of_wins(accuracies, size, protocol, balanced, runs):
    """Of 60 groups of `size`. A method's luck on a group and a sample lasts through all splits."""
    random, wins = np.random.default_rng(0), 0
    group = np.arange(60 * size) // size
    labels = group < 10 if balanced else group % 2
    for _ in range(runs):
        if protocol == "folds":
            parts = [np.arange(fold, 60, 5) for fold in range(5)]
        else:
            orders = np.argsort(random.random((1 if protocol == "one" else 6, 6, 10)))
            parts = (orders[:, :, :5] + 10 * np.arange(6)[:, None]).reshape(len(orders), -1)
        hits = {}
        for name, accuracy in enumerate(accuracies):
            luck = 0.8 * random.normal(size=60)[group] + 0.48 * random.normal(size=len(group))
            luck = luck + 0.36 * random.normal(size=(len(parts), len(group)))
            hits[str(name)] = luck < ndtri(accuracy)
        tests = [np.flatnonzero(np.isin(group, part)) for part in parts]
        made = answered(labels, tests, hits, groups=group if size > 1 else None)
        assert made.by_balanced == balanced
        wins += " wins " in Verdict.of(made).headline
    return wins / runs


@pytest.mark.parametrize("balanced", [False, True])
@pytest.mark.parametrize("protocol", ["one", "folds", "random"])
@pytest.mark.parametrize("size", [1, 8])
class TestSimulated:
    @pytest.mark.parametrize(("methods", "runs"), [(2, 100), (5, 40)])
    def test_equal_methods_seldom_have_a_winner(self, methods, runs, size, protocol, balanced):
        assert share_of_wins([0.8] * methods, size, protocol, balanced, runs) <= 0.06

    def test_a_clearly_better_method_wins(self, size, protocol, balanced):
        assert share_of_wins([0.99, 0.3, 0.3], size, protocol, balanced, 10) >= 0.7


def test_leaning_to_the_common_class_is_no_lead_in_balanced_accuracy(random):
    rare, leads = np.arange(400) % 20 == 0, 0
    for _ in range(200):
        hits = {
            name: random.random(400) < np.where(rare, on_rare, on_common)
            for name, on_rare, on_common in [("a", 0.85, 1), ("b", 1, 0.85)]
        }
        leads += " wins " in Verdict.of(answered(rare, [np.arange(200)], hits)).headline
    assert leads <= 10
