"""Write an experiment's tables: summary, predictions and choices."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import h5py
import numpy as np

from tangentlab.csv_output import write_csv
from tangentlab.data.dataset import Index
from tangentlab.evaluation.results import Result, as_json, chance_levels, ranks_by_balanced
from tangentlab.evaluation.splits import Split
from tangentlab.model import hdf5
from tangentlab.numerics import Ints
from tangentlab.stages.job import RunningJob
from tangentlab.stages.stored.datasets import StoredDataset, joint_index
from tangentlab.stages.stored.results import read_result
from tangentlab.stages.stored.splits import StoredSplits

SUMMARY = (
    "method selection accuracy_mean accuracy_std params balanced_accuracy_mean "
    "trustworthiness_mean splits candidates left_out failed "
    "false_accept_mean open_set_accuracy_mean "
    "balanced_accuracy_std chance_accuracy chance_balanced_accuracy ranked_by labels_alone_mean"
)
PREDICTIONS = "method split sample label predicted"
CHOICES = "method split params inner_score test_score"


def run(
    job: RunningJob,
    methods: dict[str, str],
    datasets: list[Path],
    split: list[Path],
    evaluate: Sequence[Path] = (),
) -> None:
    """evaluate: entry after entry, as many batches for each. They are gathered for the report."""
    index, each = joint_index(list(map(StoredDataset, datasets))), len(evaluate) // len(methods)
    stored = StoredSplits(*split)
    splits = stored.numbered()
    with job.create() as file:
        results = []
        for number, (name, method) in enumerate(methods.items() if splits else ()):
            gathered = _gathered(evaluate[number * each :][:each], file.create_group(str(number)))
            results.append(read_result(name, method, gathered))
        summary, predictions, choices = job.products
        write_csv(summary, SUMMARY.split(), _summary(results, stored.labels, splits))
        write_csv(predictions, PREDICTIONS.split(), _predictions(results, index, splits))
        write_csv(choices, CHOICES.split(), _choices(results))


def _gathered(batches: Sequence[Path], group: h5py.Group) -> h5py.Group:
    for path in batches:
        with hdf5.read(path) as batch:
            if "search" not in group:
                batch.copy("search", group)
            for split in batch["splits"].values():
                batch.copy(split, group.require_group("splits"))
    return group


def _summary(
    results: Sequence[Result], labels: Ints | None, splits: Sequence[Split]
) -> Iterator[list[object]]:
    if labels is not None and splits:
        chance = chance_levels(labels, splits).round(6).tolist()
        ranked_by = "balanced_accuracy" if ranks_by_balanced(labels, splits) else "accuracy"
    for result in results:
        counts = [
            len(result.outcomes),
            len(result.search.candidates),
            sum(result.search.left_out.values()),
            sum(result.failures.values()),
        ]
        for row in result.rows:
            mean, deviation, balanced = np.round([row.mean, row.deviation, row.balanced.mean], 6)
            alone = result.labels_alone if row.name == "validated" else None
            beside = round(alone.mean, 6) if alone else ""
            measured = result.open_set_rates if row.name == "validated" else None
            rates = np.round(measured, 6).tolist() if measured else ["", ""]
            if labels is not None:
                figures = [mean, deviation, as_json(row.params), balanced, ""]
                reading = [round(row.balanced.deviation, 6), *chance, ranked_by]
            else:
                figures = ["", "", as_json(row.params), "", round(mean / 100, 6)]
                reading = ["", "", "", "trustworthiness"]
            yield [result.name, row.name, *figures, *counts, *rates, *reading, beside]


def _predictions(
    results: Sequence[Result], index: Index, splits: Sequence[Split]
) -> Iterator[list[object]]:
    if index.labels is None:
        return
    classes, _ = index.encoded_labels()
    for result in results:
        for number, (outcome, split) in enumerate(zip(result.outcomes, splits, strict=True), 1):
            assert outcome.predicted is not None
            for row, predicted in zip(split.test.tolist(), outcome.predicted.tolist(), strict=True):
                yield [result.name, number, index.ids[row], index.labels[row], classes[predicted]]


def _choices(results: Sequence[Result]) -> Iterator[list[object]]:
    for result in results:
        for number, outcome in enumerate(result.outcomes, 1):
            params = as_json(result.search.candidates[outcome.chosen].params)
            scores = 100 * np.array([outcome.inner_scores[outcome.chosen], outcome.scores[0]])
            yield [
                result.name,
                number,
                params,
                *("" if np.isnan(s) else round(s, 6) for s in scores),
            ]
