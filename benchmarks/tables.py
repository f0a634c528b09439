"""`auto` beside scikit-learn's tuned classifiers, on tables as they were published."""

import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, balanced_accuracy_score
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC

from benchmarks.accuracy import FOLDER, validated
from benchmarks.datasets import DATA
from benchmarks.harness import publish
from tangentlab.config.source import Source
from tangentlab.data.read import read_dataset
from tangentlab.evaluation.splits import Split
from tangentlab.fitting import very_unequal
from tangentlab.numerics import Array, Ints
from tangentlab.stages.stored.splits import StoredSplits

LABELS = {
    "BreastTissue.xls": "Class",
    "SAheart.txt": "chd",
    "ecoli.data": "9",
    "glass.data": "11",
    "heart.csv": "target",
    "horse-colic.data": "24",
    "ionosphere.csv": "35",
    "iris.arff": "class",
    "penguins.csv": "species",
    "seeds_dataset.txt": "8",
    "sonar.all-data": "61",
    "winequality-white.csv": "quality",
}
PUBLISHED: dict[str, dict[str, Any]] = {
    name.partition(".")[0]: {"path": [str(DATA / "tables" / name)], "label": label}
    for name, label in LABELS.items()
}
PUBLISHED["BreastTissue"]["sheet"] = "Data"
BUILT_IN = {name: {"builtin": name} for name in ("digits", "wine", "breast_cancer")}
PEERS: dict[str, tuple[Any, dict[str, list[Any]]]] = {
    "SVM": (SVC(), {"C": [0.3, 3, 30], "gamma": ["scale", 0.01]}),
    "logistic regression": (LogisticRegression(max_iter=500), {"C": [0.01, 0.1, 1, 10, 100]}),
    "random forest": (RandomForestClassifier(random_state=0), {"min_samples_leaf": [1, 5]}),
    "gradient boosting": (
        HistGradientBoostingClassifier(max_iter=60, min_samples_leaf=10, random_state=0),
        {"max_depth": [2, 5]},
    ),
}
SMALL, REPEATS = 500, 3  # on so few rows, one draw of the folds moves a score by several points
MEASURES = {"accuracy": accuracy_score, "balanced_accuracy": balanced_accuracy_score}


def tuned(peer: str, X: Array, y: Ints, coded: list[int], split: Split, measure: str) -> Ints:
    """A peer's answers. It has the inner folds that `auto` has, and class weights where it does."""
    warnings.simplefilter("ignore")  # of classes too small to occur in every fold
    model, grid = PEERS[peer]
    columns = make_column_transformer(
        (OneHotEncoder(handle_unknown="ignore", sparse_output=False), coded),
        remainder=SimpleImputer(strategy="median", add_indicator=True),
    )
    pipeline = make_pipeline(columns, StandardScaler(), model)
    grid = grid | {"class_weight": [None if measure == "accuracy" else "balanced"]}
    grid = {f"{pipeline.steps[-1][0]}__{name}": values for name, values in grid.items()}
    search = GridSearchCV(pipeline, grid, scoring=measure, cv=PredefinedSplit(split.fold))
    return search.fit(X[split.train], y[split.train]).predict(X[split.test])


def compared(name: str, source: dict[str, Any]) -> Iterator[tuple[str, list[float]]]:
    """The scores of `auto` and the peers, by the measure that counts and then by any other."""
    dataset = read_dataset(Source(**source))
    rule = {"folds": 5, "repeats": REPEATS if len(dataset.index) < SMALL else 1}
    experiment = {"dataset": name, "split": rule, "methods": {"auto": {}}}
    config = {"datasets": {name: source}, "experiments": {name: experiment}}
    ours = validated(FOLDER / name, config)[name]["auto"]
    files = (FOLDER / name).glob("results/cache/split/*.h5")
    stored = StoredSplits(max(files, key=lambda path: path.stat().st_mtime))
    y, splits = stored.labels, stored.numbered()
    assert y is not None
    X = np.reshape(dataset.samples, (len(y), -1)).astype(float)
    categories = dataset.kind.to_json().get("categories", [])
    coded = [dataset.kind.columns.index(column) for column in categories]
    measures = ["balanced_accuracy"] * very_unequal(np.bincount(y)) + ["accuracy"]
    answers = [
        Parallel(-1)(delayed(tuned)(peer, X, y, coded, split, measures[0]) for split in splits)
        for peer in PEERS
    ]
    for measure in measures:
        scores = [
            [MEASURES[measure](y[s.test], found) for s, found in zip(splits, each, strict=True)]
            for each in answers
        ]
        yield measure, [float(ours[f"{measure}_mean"]), *100 * np.mean(scores, axis=1)]


def rows(sources: dict[str, Any]) -> Iterator[list[str]]:
    def row(name: str, scores: Any) -> list[str]:
        return [name, *(f"{score:.1f}" for score in scores)]

    counted = []
    for name, source in sources.items():
        (measure, scores), *others = compared(name, source)
        counted.append(scores)
        yield row(name if measure == "accuracy" else f"{name}, balanced", scores)
        yield from (row(f"({name}, plain)", plain) for _, plain in others)
    yield row("**mean**", np.mean(counted, axis=0))


if __name__ == "__main__":
    warnings.filterwarnings("ignore", "y_pred contains classes not in y_true")
    for mark, sources in ("tables", PUBLISHED), ("built-in", BUILT_IN):
        publish("measurements/accuracy.md", mark, ["", "`auto`", *PEERS], rows(sources))
