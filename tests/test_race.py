"""A search that shares and skips work, beside one that does all of it."""

from dataclasses import replace

import numpy as np
import pytest
from helpers import blobs

from tangentlab.config.split import SplitRule
from tangentlab.data.dataset import Index, numbered
from tangentlab.data.kinds.table import Table
from tangentlab.evaluation import race
from tangentlab.evaluation.candidates import recipes_of, search_of
from tangentlab.evaluation.features import Features
from tangentlab.evaluation.folds import folds_of
from tangentlab.evaluation.selection import Validation, elected, validate
from tangentlab.evaluation.splits import Splitter


def splitter(y, **rule):
    return Splitter(Index(numbered(len(y)), list(map(str, y))), SplitRule(**rule))


def search(method, X, y, splits, **grid):
    """Each split's inner folds, and the candidates."""
    features = Features.of(X, recipes_of(method, Table(X.shape[1]), {}, len(y)), y)
    found = search_of(method, grid, features.recipes, features.shapes(splits[0]))
    return [folds_of(features, split)[1] for split in splits], found.candidates


def thorough(inners):
    return [[(replace(fold, rough=False), held) for fold, held in inner] for inner in inners]


@pytest.fixture
def sweeps(monkeypatch):
    """The number of candidates in each sweep."""
    sizes, real = [], race.Sweep

    def counted(fold, held, candidates):
        sizes.append(len(candidates))
        return real(fold, held, candidates)

    monkeypatch.setattr(race, "Sweep", counted)
    return sizes


def test_inner_folds_are_the_other_test_parts_unless_their_number_is_given():
    y = blobs(size=23)[1]
    splits = splitter(y, folds=5, repeats=2).splits(len(y))
    for number, split in enumerate(splits):
        others = {tuple(s.test) for s in splits[number // 5 * 5 :][:5] if s is not split}
        assert {tuple(held) for _, held in split.inner()} == others
    final = splitter(y, folds=5, repeats=2).final(len(y))
    assert {tuple(held) for _, held in final.inner()} == {tuple(s.test) for s in splits[:5]}
    given = splitter(y, folds=5, repeats=2, inner_folds=5).splits(len(y))
    assert [len(split.inner()) for split in given] == [5] * 10
    assert [tuple(s.test) for s in given] == [tuple(s.test) for s in splits]


@pytest.mark.parametrize("method", ["pca", "lltsa", "ndane", "auto"])
def test_splits_choose_together_as_each_would_alone(method):
    X, y = blobs(size=40, spread=2)
    inners, candidates = search(method, X, y, splitter(y, folds=5).splits(len(y)))
    for inner, together in zip(inners, validate(inners, candidates), strict=True):
        (alone,) = validate([inner], candidates)
        assert together.order == alone.order
        np.testing.assert_array_equal(together.scores, alone.scores)


def test_five_splits_take_ten_sweeps(sweeps):
    X, y = blobs(size=40, spread=2)
    validate(*search("pca", X, y, splitter(y, folds=5).splits(len(y))))
    assert len(sweeps) == 10


@pytest.mark.parametrize("change", [lambda rows: -50 * rows, lambda rows: np.inf + rows])
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_a_split_that_shares_fits_chooses_without_its_test_part(change):
    X, y = blobs(size=40, spread=2)
    splits = splitter(y, folds=5).splits(len(y))
    grid = {"metric": ["euclidean", "cosine"], "match": ["nearest", "mean"]}
    before = validate(*search("baseline", X, y, splits, **grid))
    X[splits[2].test] = change(X[splits[2].test])
    after = validate(*search("baseline", X, y, splits, **grid))
    np.testing.assert_array_equal(after[2].scores, before[2].scores)
    assert (after[2].order, after[2].failures) == (before[2].order, {})
    assert not np.array_equal(after[0].scores, before[0].scores, equal_nan=True)


@pytest.mark.parametrize("method", ["pca", "auto"])
def test_dropping_candidates_saves_fits_and_keeps_the_choice(method, sweeps):
    X, y = blobs(n_classes=8, size=60, spread=1.3)
    inners, candidates = search(method, X, y, splitter(y, folds=5).splits(len(y)))
    quick, fits = validate(inners, candidates), sum(sweeps)
    full = validate(thorough(inners), candidates)
    assert fits < 0.85 * (sum(sweeps) - fits)
    for ours, theirs in zip(quick, full, strict=True):
        assert not np.isnan(theirs.scores).any()
        assert ours.order[0] == theirs.order[0]
        assert ours.scores[ours.order[0]] == theirs.scores[theirs.order[0]]
        assert sorted(ours.order) == list(range(len(candidates)))


def test_auto_stops_at_a_method_that_is_never_wrong(sweeps):
    X, y = blobs(size=20, spread=0.05)
    (found,) = validate(*search("auto", X, y, splitter(y, folds=5).splits(len(y))[:1]))
    assert len(sweeps) == 4
    assert found.scores[found.order[0]] == pytest.approx(1)


@pytest.mark.parametrize(("rare", "count"), [(8000, 1), (50, 4)])
def test_many_samples_need_few_inner_folds_unless_a_class_is_rare(rare, count):
    y = np.repeat([0, 1], [8000, rare])
    splits = splitter(y, folds=5).splits(len(y))
    inners, _ = search("baseline", np.zeros((len(y), 1)), y, splits)
    assert {len(inner) for inner in inners} == {count}


def test_the_kept_model_has_the_choice_of_most_splits_and_of_those_the_better():
    X, y = blobs()
    _, candidates = search("pca", X, y, splitter(y, folds=5).splits(len(y)))

    def choice(number, score):
        return Validation(np.full(len(candidates), score), [number, 0], {})

    votes = [choice(1, 0.7), choice(2, 0.8), choice(3, 0.99), choice(2, 0.8), choice(1, 0.8)]
    assert elected(votes, candidates).order == [2, 1, 3, 0]


def test_a_dropped_candidate_is_taken_up_again_where_the_leader_fails(monkeypatch):
    X, y = blobs(n_classes=8, size=60)
    splits = splitter(y, folds=5).splits(len(y))[:1]
    inners, candidates = search("pca", X, y, splits, n_components=[10, 1], metric=["euclidean"])
    assert np.isnan(validate(inners, candidates)[0].scores[1])
    real, last = race.Sweep, inners[0][-1][0].name

    def failing(fold, held, tried):
        found = real(fold, held, tried)
        if fold.name == last and tried[0] is candidates[0]:
            found.scores[0], found.failures[0] = np.nan, "it broke"
        return found

    monkeypatch.setattr(race, "Sweep", failing)
    (found,) = validate(inners, candidates)
    assert found.order == [1]
    assert 0 < found.scores[1] < 1
