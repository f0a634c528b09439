"""Unlabelled samples in splits, folds, methods and `auto`."""

from dataclasses import replace

import numpy as np
import pytest
from helpers import blobs, read, write_images

from tangentlab import Auto, SemiLLTSA, ShrinkageLDA
from tangentlab.catalogue.methods import METHODS
from tangentlab.cli.proposal import propose
from tangentlab.config.split import SplitRule
from tangentlab.data.dataset import Index, numbered
from tangentlab.data.kinds.images import Images
from tangentlab.data.kinds.table import Table
from tangentlab.errors import InputError
from tangentlab.evaluation.candidates import search_of
from tangentlab.evaluation.features import Features, shape_of
from tangentlab.evaluation.few_labels import choose
from tangentlab.evaluation.folds import folds_of
from tangentlab.evaluation.selection import fit_best
from tangentlab.evaluation.splits import Splitter
from tangentlab.fitting import closest
from tangentlab.prepare.recipe import Recipe

RULES = [
    {"folds": 3},
    {"train_fraction": 0.6},
    {"train_per_class": 4},
    {"column": "side"},
    {"folds": 2, "labelled_per_class": 3},
    {"folds": 3, "copies": "apart"},
]


def lit(n_classes=5, size=30, n_features=120, seed=0):
    """Classes that differ less than the two directions along which all of them vary."""
    X, y = blobs(n_classes, size, n_features, spread=0.1, seed=seed)
    random = np.random.default_rng(seed + 1)
    return X + random.uniform(-2.5, 2.5, (len(X), 2)) @ random.normal(size=(2, n_features)), y


def one_split(y, **rule):
    index = Index(numbered(len(y)), [str(label) for label in y])
    return Splitter(index, SplitRule(train_fraction=0.7, repeats=1, **rule)).splits(len(y))[0]


def fitted(method, views, y, split, recipe=None):
    """The candidate that the search chooses, and its distances for the test samples."""
    recipes = [recipe or Recipe(Table(X.shape[1]), {}) for X in views]
    features = Features(recipes, views.__getitem__, y)
    shapes = [shape_of(r, X, split, y) for r, X in zip(recipes, views, strict=True)]
    candidates = search_of(method, {}, recipes, shapes).candidates
    candidates = candidates if method == "auto" else candidates[:1]
    fold, inner = folds_of(features, split)
    number, best = fit_best(fold, candidates, *choose([(fold, inner)], candidates))
    chosen = candidates[number]
    return chosen, best.recogniser.distances(views[chosen.recipe][split.test])


@pytest.mark.parametrize("rule", RULES, ids=str)
def test_an_unlabelled_sample_trains_unless_its_group_or_its_original_is_held_out(rule):
    groups = np.arange(120) // 3
    labels = [str(g % 2) if row % 3 and g < 36 else "" for row, g in enumerate(groups)]
    identities = np.arange(120)
    identities[[108, 111]] = 1, 100
    sides = ["test" if g % 5 == 0 else "train" for g in groups]
    index = Index(numbered(120), labels, list(map(str, groups)), {"side": sides})
    blank = {row for row, label in enumerate(labels) if not label}

    def kin(rows):
        mates = np.isin(groups, groups[rows])
        return set(np.flatnonzero(mates | np.isin(identities, identities[rows])))

    for split in Splitter(index, SplitRule(**rule), identities).splits(120):
        assert blank.isdisjoint([*split.train, *split.test])
        assert kin(split.test).isdisjoint(split.unlabelled)
        assert {114, 117} <= set(split.unlabelled)
        assert split.inner()
        for number, (_, held) in enumerate(split.inner()):
            assert kin(held).isdisjoint(split.unlabelled_in(number))
            assert {114, 117} <= set(split.unlabelled_in(number))


def test_hiding_labels_keeps_the_split_and_applies_to_the_kept_model():
    y = np.repeat(np.arange(4), 10)
    plain, hidden = one_split(y), one_split(y, labelled_per_class=2)
    assert np.array_equal(plain.test, hidden.test)
    assert np.array_equal(plain.train, np.union1d(hidden.train, hidden.unlabelled))
    index = Index(numbered(40), list(map(str, y)))
    final = Splitter(index, SplitRule(none=True, labelled_per_class=2)).final(40)
    assert np.bincount(y[hidden.train]).tolist() == np.bincount(y[final.train]).tolist() == [2] * 4
    assert len(final.unlabelled) == 32


@pytest.mark.parametrize("method", [name for name, spec in METHODS.items() if spec.kept])
def test_a_method_reads_no_hidden_label_and_uses_unlabelled_samples_only_if_declared(method):
    X, y = blobs(4, 20, 48)
    split, recipe = one_split(y, labelled_per_class=4), Recipe(Images(8, 6), {"size": (8, 6)})
    _, distances = fitted(method, [X], y, split, recipe)
    assert distances.shape == (24, 4)
    wrong = y.copy()
    wrong[split.unlabelled] = np.random.default_rng(0).integers(4, size=len(split.unlabelled))
    assert np.array_equal(fitted(method, [X], wrong, split, recipe)[1], distances)
    if method != "auto":
        alone = fitted(method, [X], y, replace(split, unlabelled=y[:0]), recipe)[1]
        assert np.array_equal(alone, distances) != METHODS[method].unlabelled


def test_auto_learns_from_one_label_a_class_and_picks_the_features_that_hold_the_classes():
    X, y = lit()
    split, noise = one_split(y, labelled_per_class=1), np.random.default_rng(5).normal(size=X.shape)
    X += np.random.default_rng(6).normal(scale=0.8, size=X.shape)
    chosen, distances = fitted("auto", [noise, X], y, split)
    _, alone = fitted("auto", [X], y, replace(split, unlabelled=y[:0]))
    assert (chosen.method, chosen.recipe) == ("semi_lltsa", 1)
    assert np.mean(closest(distances) == y[split.test]) > 0.95
    assert np.mean(closest(alone) == y[split.test]) < 0.8


def test_auto_keeps_to_the_labels_where_the_clusters_are_not_the_classes():
    random = np.random.default_rng(0)
    X = random.normal(size=(400, 4))
    X[:, 0] += 8 * random.integers(2, size=400)
    y = (X[:, 1] * X[:, 2] > 0).astype(int)
    assert fitted("auto", [X], y, one_split(y, labelled_per_class=40))[0].method != "semi_lltsa"


@pytest.mark.parametrize("term", ["alignment", "laplacian"])
def test_the_projection_solves_the_problem_written_out_with_whole_matrices(term):
    X, y = blobs(3, 12, 5)
    X, known = X - X.mean(axis=0), np.arange(36) % 12 < 2
    order = np.argsort(np.linalg.norm(X[:, None] - X, axis=2), axis=1)[:, 1:]
    graph = np.zeros((36, 36))
    for i, near in enumerate(order[:, :2]):
        if term == "laplacian":
            sets = [[i, j] for j in near if i in order[j, :2]]
        else:
            sets = [[i, *near]] if all(i in order[j, :3] for j in near) else []
        for rows in (rows for rows in sets if len(set(y[rows][known[rows]])) < 2):
            local = np.eye(len(rows)) - 1 / len(rows)
            tangent = np.linalg.svd(local @ X[rows])[0][:, : len(rows) - 2]
            graph[np.ix_(rows, rows)] += local - tangent @ tangent.T
    means = np.array([X[known & (y == c)].mean(axis=0) for c in range(3)])
    within, graph = np.cov((X - means[y])[known].T), X.T @ graph @ X
    below = within / np.trace(within) + 2 * graph / np.trace(graph) + 0.3 * np.eye(5) / 5
    values, vectors = np.linalg.eig(np.linalg.solve(below, np.cov(means.T)))
    expected = vectors.real[:, np.argsort(-values.real)[:2]].T

    weights = {"alignment": 0, "laplacian": 0} | {term: 2}
    found = SemiLLTSA(rounds=0, ridge=0.3, **weights).fit(X, np.where(known, y, -1)).components_
    cosines = np.sum(found * expected, axis=1) / np.linalg.norm(found, axis=1)
    assert np.abs(cosines) == pytest.approx(1)


def test_estimators_take_minus_one_for_no_label_unless_the_labels_are_signs():
    X, y = blobs(3)
    partly = np.where(np.arange(36) % 12 < 3, y, -1)
    assert SemiLLTSA().fit(X, partly).score(X, y) > 0.9
    assert Auto().fit(X, partly).classes_.tolist() == [0, 1, 2]
    alone = ShrinkageLDA().fit(X[partly >= 0], y[partly >= 0])
    assert np.array_equal(ShrinkageLDA().fit(X, partly).components_, alone.components_)
    assert ShrinkageLDA().fit(X, y - 1).classes_.tolist() == [-1, 0, 1]
    assert SemiLLTSA().fit(X, np.where(y, 1, -1)).classes_.tolist() == [-1, 1]


@pytest.mark.parametrize("name", ["unlabelled", "Unlabeled"])
def test_init_measures_nothing_with_one_named_image_a_class(tmp_path, name):
    write_images(tmp_path)
    (tmp_path / name).mkdir()
    for path in list(tmp_path.glob("s*/[2-6].png")):
        path.rename(tmp_path / name / f"{path.parent.name}-{path.name}")
    dataset = read(tmp_path)
    assert sorted(dataset.index.labels) == [""] * 15 + ["s1", "s2", "s3"]
    assert propose(dataset).split == SplitRule(none=True)


def test_corrections_label_the_samples_that_they_name(tmp_path):
    rows = "".join(f"-r{n},{n % 7}.5,{n % 5}.25,{'ab'[n] if n < 2 else ''}\n" for n in range(20))
    (tmp_path / "t.csv").write_text("id,u,v,species\n" + rows)
    checked = tmp_path / "checked.csv"
    checked.write_text("\ufeffsample;predicted;probability\r\n'-r3;b;0,4\r\n-r4;;0,5\r\n")
    labels = read(tmp_path / "t.csv", corrections=str(checked)).index.labels
    assert labels == ["a", "b", "", "b"] + [""] * 16
    checked.write_text("sample,predicted\nr99,a\n")
    with pytest.raises(InputError, match="no sample is named 'r99'"):
        read(tmp_path / "t.csv", corrections=str(checked))
