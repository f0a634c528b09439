import pytest
from helpers import one_experiment

from tangentlab.config.codec import decode, encode
from tangentlab.config.parse import parse
from tangentlab.errors import InputError


@pytest.mark.parametrize(
    ("methods", "experiment", "message"),
    [
        ({"lltsa": {"n_neighbours": 5}}, {}, r"e\.methods\.lltsa: .*Did you mean 'n_neighbors'"),
        ({"ltsaa": {}}, {}, "unknown method 'ltsaa'. Did you mean"),
        ({"ndane": {"pca": 5}}, {}, "unknown key 'pca'"),
        ({"lltsa": {"n_components": [3, 0]}}, {}, r"lltsa\.n_components: .* at least 1, not 0"),
        ({"lltsa": {"n_components": []}}, {}, "the list is empty"),
        ({"lltsa": {"n_components": True}}, {}, "a whole number.*not True"),
        ({"lltsa": {"pca": 1.5}}, {}, "not a PCA size"),
        ({"lltsa": {"metric": "l3"}}, {}, "'euclidean' or 'cosine'"),
        ({"crc": {"ridge": 0}}, {}, r"crc\.ridge: give a number above 0"),
        ({"lltsa": {"n_neighbors": "auto"}}, {}, "a whole number"),
        ({"lltsa": 3}, {}, "not a set of keys"),
        (["lltsa"], {}, "list the methods as keys"),
        ({"../up": {"method": "pca"}}, {}, "cannot name a file"),
        ({"A": {"method": "pca"}, "a": {"method": "pca"}}, {}, "share its files"),
        ({"pca": {}}, {"dataset": "date"}, "Did you mean 'data'"),
        ({"pca": {}}, {"preprocess": {"size": 32}}, "such as 32x32"),
        ({"pca": {}}, {"split": {"folds": 3, "train_per_class": 2}}, "exactly one of"),
        ({"pca": {}}, {"split": {"folds": 3, "test_per_class": 2}}, "does not go with folds"),
        ({"pca": {}}, {"split": {"test": "data"}}, "that is the training data"),
    ],
)
def test_errors_name_the_key_and_the_remedy(methods, experiment, message):
    with pytest.raises(InputError, match=message):
        parse(one_experiment("x", methods, **experiment))


def test_values_become_lists_and_pca_keeps_its_kind():
    methods = {"lltsa": {"pca": [1, 1.0, 40.0, None], "n_neighbors": 9}, "ndane": None}
    entries = parse(one_experiment("x", methods)).experiments["e"].methods
    assert repr(entries["lltsa"].grid) == "{'pca': [1, 1.0, 40, None], 'n_neighbors': [9]}"
    assert entries["ndane"].grid == {}


def test_settings_reach_a_job_with_their_types():
    methods = {"$type": {"method": "lltsa", "pca": [1, 1.0, None], "ridge": "1e-3"}}
    config = parse(one_experiment("x", methods, preprocess={"size": "8x6"}))
    assert repr(decode(encode(config))) == repr(config)
    assert "Size(height=8, width=6)" in repr(config) and "'ridge': [0.001]" in repr(config)
