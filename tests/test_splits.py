from statistics import median_low

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.io import savemat

from tangentlab.config.split import SplitRule
from tangentlab.data.dataset import Index, numbered
from tangentlab.errors import InputError
from tangentlab.evaluation.splits import Splitter

RULES = [{"train_per_class": 3}, {"train_fraction": 0.5}, {"folds": 3}]


def split(sizes, rule, groups=None, seed=0, inner_folds=None, files=(), copies=None, **extra):
    labels = np.repeat(np.arange(len(sizes)), sizes)
    names = None if groups is None else [f"g{group}" for group in groups]
    index = Index(numbered(len(labels)), [f"c{label}" for label in labels], names, extra=extra)
    rule = SplitRule(repeats=2, seed=seed, inner_folds=inner_folds, **rule)
    return labels, Splitter(index, rule, copies).splits(len(labels), files)


@given(st.lists(st.integers(4, 15), min_size=2, max_size=5), st.sampled_from(RULES), st.integers(0))
def test_every_sample_is_on_one_side_and_held_out_once(sizes, rule, seed):
    labels, splits = split(sizes, rule, seed=seed)
    for each in splits:
        assert sorted([*each.train, *each.test]) == list(range(len(labels)))
        assert sorted(np.concatenate([held for _, held in each.inner()])) == sorted(each.train)
        assert len(each.inner()) == min(5, median_low(np.bincount(labels[each.train])))
        for train, held in each.inner():
            assert set(labels[train]) == set(labels)
            assert not set(train) & set(held)


@given(st.sampled_from(RULES), st.integers(0), st.booleans())
def test_a_group_never_straddles_a_split_or_an_inner_fold(rule, seed, across_classes):
    groups = np.arange(72) % 8 if across_classes else np.arange(72) // 4
    labels, splits = split([24, 24, 24], rule, groups, seed)
    for each in splits:
        for train, held in [(each.train, each.test), *each.inner()]:
            assert len(held) and not set(groups[train]) & set(groups[held])
            assert set(labels[train]) == {0, 1, 2}


def test_counts_per_class():
    labels, (first, second) = split([9, 20], {"train_per_class": 3, "test_per_class": 4})
    assert np.bincount(labels[first.train]).tolist() == [3, 3]
    assert np.bincount(labels[first.test]).tolist() == [4, 4]
    assert set(first.train) != set(second.train)
    labels, (first, _) = split([9, 20], {"train_fraction": 0.5})
    assert np.bincount(labels[first.train]).tolist() == [5, 10]


def test_folds_test_each_sample_once_per_repeat():
    _, splits = split([7, 8], {"folds": 3})
    assert np.bincount(np.concatenate([each.test for each in splits])).tolist() == [2] * 15


def test_subsets_of_classes_follow_each_other():
    labels, splits = split([4] * 4, {"train_per_class": 2, "classes_per_split": 2})
    assert [set(labels[each.test]) for each in splits] == [{0, 1}, {2, 3}]


def test_the_seed_decides():
    trains = [split([9, 9], RULES[0], seed=seed)[1][0].train.tolist() for seed in (1, 1, 2)]
    assert trains[0] == trains[1] != trains[2]


def test_inner_folds_by_request_and_none_with_one_sample_per_class():
    assert len(split([20, 20], RULES[1], inner_folds=7)[1][0].inner()) == 7
    assert split([4, 4], {"train_per_class": 1})[1][0].inner() == []


def test_a_lone_sample_always_trains():
    labels, (first, _) = split([2, 10, 10], {"train_fraction": 0.5})
    assert [0 in labels[train] for train, _ in first.inner()] == [True] * 5


@pytest.mark.parametrize("groups", [None, [0, 0, 1, 1, 2, 2, 3, 3, 4, 5, 5, 6, 6, 7, 7, 8, 8]])
@pytest.mark.parametrize("rule", RULES)
def test_a_class_of_one_sample_trains_and_is_not_tested(rule, groups):
    labels, splits = split([8, 1, 8], rule, groups)
    assert all(set(labels[s.train]) == {0, 1, 2} and set(labels[s.test]) == {0, 2} for s in splits)


def test_classes_too_small_for_the_protocol_are_named():
    with pytest.raises(InputError, match="fewer: 'c1'"):
        split([9, 3, 9], {"train_per_class": 3})
    with pytest.raises(InputError, match=r"not copies of one another.*copies: apart"):
        split([4, 4], {"folds": 2}, copies=np.repeat([0, 1], 4))


@given(st.sampled_from(RULES), st.integers(0), st.booleans())
def test_copies_never_straddle_a_split_or_an_inner_fold(rule, seed, grouped):
    copies, groups = np.arange(72) // 3, np.arange(72) // 2 if grouped else None
    for each in split([24, 24, 24], rule, groups, seed, copies=copies)[1]:
        for train, held in [(each.train, each.test), *each.inner()]:
            assert len(held) and not set(copies[train]) & set(copies[held])
            assert not grouped or not set(groups[train]) & set(groups[held])


@pytest.mark.parametrize("rule", RULES)
def test_copies_apart_draws_what_no_copies_would(rule):
    plain, apart = (
        split([9, 9], rule | {"copies": "apart"}, copies=copies)[1][0]
        for copies in (None, np.arange(18) // 3)
    )
    assert (plain.test.tolist(), plain.fold.tolist()) == (apart.test.tolist(), apart.fold.tolist())


@pytest.mark.parametrize(
    "side", [["train", "Test ", "TRAIN", "test"], ["training", "val", "train", "testing"]]
)
def test_a_column_gives_the_sides_as_they_are_and_its_tests_never_train_the_model(side):
    (only,) = split([2, 2], {"column": "side"}, [0, 0, 1, 2], side=side)[1]
    assert (only.train.tolist(), only.test.tolist()) == ([0, 2], [1, 3])
    index = Index(numbered(4), list("aabb"), extra={"side": side})
    assert Splitter(index, SplitRule(column="side")).final(4).train.tolist() == [0, 2]


@pytest.mark.parametrize(
    ("train", "test", "message"),
    [([0, 2], [1, 3], "counting from 1"), ([1, 3], [3, 4], "twice"), ([1, 3], [2, 5], "1 to 4")],
)
def test_bad_split_files_are_refused(tmp_path, train, test, message):
    savemat(tmp_path / "1.mat", {"trainIdx": train, "testIdx": test})
    with pytest.raises(InputError, match=message):
        split([2, 2], {}, files=[tmp_path / "1.mat"])
