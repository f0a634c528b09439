"""`auto` with one or two labels a class, beside the labels alone and `LabelSpreading`."""

import sys
import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from importlib.util import find_spec
from typing import Any

import numpy as np
import yaml
from sklearn.semi_supervised import LabelSpreading

from benchmarks import datasets, scale, tables
from benchmarks.accuracy import FOLDER, validated
from benchmarks.harness import duration, folds_read_by, job_costs, publish, read_table, run_workflow
from tangentlab.config.parse import parse
from tangentlab.config.source import Source
from tangentlab.config.split import SplitRule
from tangentlab.data.read import read_dataset
from tangentlab.evaluation.candidates import Candidate, recipes_of, search_of
from tangentlab.evaluation.copies import identities
from tangentlab.evaluation.features import Features
from tangentlab.evaluation.few_labels import choose
from tangentlab.evaluation.folds import Fold, InnerFolds, folds_of
from tangentlab.evaluation.selection import validate
from tangentlab.evaluation.splits import Splitter
from tangentlab.evaluation.sweep import Sweep
from tangentlab.fitting.pipeline import pca_step
from tangentlab.numerics import Ints, serial_blas
from tangentlab.planning.digests import Digests
from tangentlab.planning.plan import Plan

PAGE, HERE = "measurements/few-labels.md", FOLDER / "few-labels"
NEU = datasets.LOCAL / "NEU-DET/IMAGES"
# The data set, the labels a class, and the experiment's preprocessing.
CASES: dict[str, tuple[dict[str, Any], int, dict[str, Any]]] = {
    "ORL": ({"path": str(datasets.FILES["orl"])}, 1, {}),
    "Yale B": ({"path": str(datasets.FILES["yaleb"])}, 1, {}),
    "digits": ({"builtin": "digits"}, 2, {}),
}
if NEU.is_dir() and find_spec("transformers"):
    every_tenth = {"path": str(NEU), "samples": "*0.jpg", "label_pattern": "(.*)_"}
    CASES["NEU with `network`"] = every_tenth, 1, {"network": "facebook/dinov2-small"}
TABLE_LABELS = 1, 3
TERMS = {
    "no graph term": {"alignment": 0, "laplacian": 0, "rounds": 0},
    "alignment": {"laplacian": 0, "rounds": 0},
    "Laplacian": {"alignment": 0, "rounds": 0},
    "self-training": {"alignment": 0, "laplacian": 0},
    "that, with alignment": {"laplacian": 0},
    "that, with the Laplacian": {"alignment": 0},
    "all three": {},
}


def configuration(source: dict[str, Any], labels: int, **more: Any) -> dict[str, Any]:
    split = {"train_fraction": 0.7, "repeats": 10, "labelled_per_class": labels}
    experiment = {"dataset": "data", "split": split, "methods": {"auto": {}}} | more
    return {"splits_per_job": 10, "datasets": {"data": source}, "experiments": {"e": experiment}}


class Case:
    """A finished run, whose features and splits the other measurements use too."""

    def __init__(self, name: str) -> None:
        source, self.labels, preprocess = CASES[name]
        folder = HERE / name.split()[0]
        config = configuration(source, self.labels, preprocess=preprocess)
        self.summary = validated(folder, config)["e"]["auto"]
        plan = Plan(parse(config | {"results": str(folder / "results")}), Digests())
        fit = next(job for job in plan.jobs.values() if job.rule == "fit")
        self.folds = folds_read_by(fit)
        self.candidates = self.folds.search(fit.settings["entry"], None).candidates
        self.splits = [(self.folds[n][0], self.folds.splits[n].test) for n in range(10)]
        usual = yaml.safe_load(self.summary["params"])
        self.chosen = next(each for each in self.candidates if each.params == usual)

    def accuracies(self, candidates: list[Candidate]) -> list[float]:
        scores = [Sweep(fold, test, candidates).scores.mean(axis=1) for fold, test in self.splits]
        return (100 * np.mean(scores, axis=0)).tolist()

    @serial_blas
    def label_spreading(self) -> float:
        """On the principal components that `auto` chose most often; its best setting on test."""
        warnings.simplefilter("ignore")  # of settings under which the labels do not spread
        peers = [{"kernel": "knn", "n_neighbors": k} for k in (3, 5, 10)]
        scores = []
        for fold, test in self.splits:
            training = fold.training(self.chosen.recipe)[1]
            axes, reduced = pca_step(training, self.chosen.settings)
            assert axes and fold.features.labels is not None
            new = axes.transform(fold.features.rows(self.chosen.recipe, test))
            unit = 1 / reduced.samples.var(axis=0).sum()
            fits = (
                LabelSpreading(alpha=alpha, **peer).fit(reduced.samples, reduced.labels)
                for peer in [*peers, *({"gamma": gamma * unit} for gamma in (5, 20))]
                for alpha in (0.2, 0.9)
            )
            scores.append([fit.score(new, fold.features.labels[test]) for fit in fits])
        return 100 * np.mean(scores, axis=0).max()

    def changed(self, change: Callable[[Fold, Ints, Ints], tuple[Fold, Ints]]) -> list[float]:
        """`auto` without and with the unlabelled samples, once `change` has had its way."""
        scores = []
        for number, (fold, test) in enumerate(self.splits):
            classes = np.random.default_rng(number).permutation(fold.classes)
            inner = [change(*part, classes) for part in self.folds[number][1]]
            scores.append(without_and_with(*change(fold, test, classes), inner, self.candidates))
        return np.mean(scores, axis=0).tolist()


def without_and_with(
    fold: Fold, test: Ints, inner: InnerFolds, candidates: list[Candidate]
) -> list[float]:
    """The accuracy of `auto` on one split, as to its unlabelled samples."""
    (alone,) = validate([inner], [each for each in candidates if not each.spec.unlabelled])
    chosen = [candidates[each.order[0]] for each in (alone, *choose([(fold, inner)], candidates))]
    return (100 * Sweep(fold, test, chosen).scores.mean(axis=1)).tolist()


def of_classes(fold: Fold, rows: Ints, classes: Ints) -> Ints:
    assert fold.features.labels is not None
    return rows[np.isin(fold.features.labels[rows], classes)]


def from_half(fold: Fold, test: Ints, classes: Ints) -> tuple[Fold, Ints]:
    return replace(fold, unlabelled=of_classes(fold, fold.unlabelled, classes[::2])), test


def with_strangers(fold: Fold, test: Ints, classes: Ints) -> tuple[Fold, Ints]:
    known = classes[-(-len(classes) // 4) :]
    return replace(fold, train=of_classes(fold, fold.train, known)), of_classes(fold, test, known)


def figures(*values: float | str) -> list[str]:
    return [f"{float(value):.1f}" for value in values]


def on_images() -> None:
    cases = {name: Case(name) for name in CASES}
    header = ["labels a class", "labels alone", "`LabelSpreading`", "`auto`"]
    rows = (
        [
            f"{name}, {case.labels}",
            *figures(case.summary["labels_alone_mean"], case.label_spreading()),
            "{} ± {}".format(*figures(case.summary["accuracy_mean"], case.summary["accuracy_std"])),
        ]
        for name, case in cases.items()
    )
    publish(PAGE, "auto", header, rows)
    columns = [
        case.accuracies(
            [replace(case.chosen, settings=case.chosen.settings | off) for off in TERMS.values()]
        )
        for case in cases.values()
    ]
    rows = ([term, *figures(*row)] for term, *row in zip(TERMS, *columns, strict=True))
    publish(PAGE, "terms", ["", *cases], rows)
    header = ["", "from half of the classes", "a quarter are strangers"]
    rows = (
        [name, *(" → ".join(figures(*case.changed(how))) for how in (from_half, with_strangers))]
        for name, case in cases.items()
    )
    publish(PAGE, "mismatch", header, rows)


def on_table(source: dict[str, Any]) -> Iterator[str]:
    data = read_dataset(Source(**source))
    found = recipes_of("auto", data.kind, {}, len(data.index))
    labels = data.index.encoded_labels()[1]
    features = Features.of(data.samples, found, labels)
    copies = identities([data.samples], data.kind, labels)
    for count in TABLE_LABELS:
        rule, scores = SplitRule(train_fraction=0.7, labelled_per_class=count), []
        for split in Splitter(data.index, rule, copies).splits(len(labels)):
            candidates = search_of("auto", {}, found, features.shapes(split)).candidates
            whole, inner = folds_of(features, split)
            semi = next(each for each in candidates if each.spec.unlabelled)
            forced = 100 * Sweep(whole, split.test, [semi]).scores.mean()
            scores.append([*without_and_with(whole, split.test, inner, candidates), forced])
        yield "{} → {} ({})".format(*figures(*np.mean(scores, axis=0)))


def on_tables() -> None:
    sources = tables.PUBLISHED | {name: {"builtin": name} for name in ("wine", "breast_cancer")}
    rows = ([name, *on_table(source)] for name, source in sources.items())
    publish(PAGE, "tables", ["labels a class", *map(str, TABLE_LABELS)], rows)


def at_scale(methods: tuple[str, ...] = ("semi_lltsa",)) -> None:
    sources = {part: {"path": str(path)} for part, path in scale.FILES.items()}
    split = {"test": "t10k", "labelled_per_class": 10}

    def row(method: str) -> list[str]:
        experiment = {"dataset": "train", "split": split, "methods": {method: {}}}
        config, folder = {"datasets": sources, "experiments": {"e": experiment}}, HERE / method
        run_workflow(folder, config)
        found = read_table(folder / "results/e/summary.csv")[0]
        *_, seconds, peaks = zip(*job_costs(folder / "results"), strict=True)
        scores = figures(found["labels_alone_mean"], found["accuracy_mean"])
        return [f"`{method}`", *scores, duration(sum(seconds)), f"{max(peaks) / 1000:.2f} GB"]

    header = ["", "labels alone", "with the rest", "all jobs", "largest peak"]
    publish(PAGE, "scale", header, map(row, methods))


if __name__ == "__main__":
    for part in sys.argv[1:] or ("images", "tables"):
        {"images": on_images, "tables": on_tables, "scale": at_scale}[part]()
