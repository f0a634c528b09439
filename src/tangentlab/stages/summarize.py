"""Write an experiment's tables: summary, predictions and choices."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import h5py
import numpy as np

from tangentlab.csv_output import write_csv
from tangentlab.data.dataset import Index, encode
from tangentlab.evaluation.results import Result, as_json
from tangentlab.model import hdf5
from tangentlab.numerics import Ints
from tangentlab.stages.job import RunningJob
from tangentlab.stages.stored.datasets import StoredDataset, joint_index
from tangentlab.stages.stored.results import read_result
from tangentlab.stages.stored.splits import StoredSplits

SUMMARY = (
    "method selection accuracy_mean accuracy_std params balanced_accuracy_mean "
    "trustworthiness_mean splits candidates left_out failed "
    "false_accept_mean open_set_accuracy_mean"
)
PREDICTIONS = "method split sample label predicted"
CHOICES = "method split params inner_score test_score"


def run(
    job: RunningJob,
    methods: dict[str, str],
    datasets: list[Path],
    split: list[Path],
    evaluate: list[Path],
) -> None:
    """evaluate: entry after entry, as many batches for each. They are gathered for the report."""
    index, each = joint_index(list(map(StoredDataset, datasets))), len(evaluate) // len(methods)
    tests = [found.test for found in StoredSplits(*split).numbered()]
    with job.create() as file:
        results = []
        for number, (name, method) in enumerate(methods.items()):
            gathered = _gathered(evaluate[number * each :][:each], file.create_group(str(number)))
            results.append(read_result(name, method, gathered))
        summary, predictions, choices = job.products
        write_csv(summary, SUMMARY.split(), _summary(results, labelled=bool(index.labels)))
        write_csv(predictions, PREDICTIONS.split(), _predictions(results, index, tests))
        write_csv(choices, CHOICES.split(), _choices(results))


def _gathered(batches: Sequence[Path], group: h5py.Group) -> h5py.Group:
    for path in batches:
        with hdf5.read(path) as batch:
            if "search" not in group:
                batch.copy("search", group)
            for split in batch["splits"].values():
                batch.copy(split, group.require_group("splits"))
    return group


def _summary(results: Sequence[Result], labelled: bool) -> Iterator[list[object]]:
    for result in results:
        counts = [
            len(result.outcomes),
            len(result.search.candidates),
            sum(result.search.left_out.values()),
            sum(result.failures.values()),
        ]
        for row in result.rows:
            mean, deviation, balanced = np.round(
                [row.mean, row.deviation, row.scores[:, 1].mean()], 6
            )
            measured = result.open_set_rates if row.name == "validated" else None
            rates = np.round(measured, 6).tolist() if measured else ["", ""]
            if labelled:
                figures = [mean, deviation, as_json(row.params), balanced, ""]
            else:
                figures = ["", "", as_json(row.params), "", round(mean / 100, 6)]
            yield [result.name, row.name, *figures, *counts, *rates]


def _predictions(
    results: Sequence[Result], index: Index, tests: Sequence[Ints]
) -> Iterator[list[object]]:
    if index.labels is None:
        return
    classes, _ = encode(index.labels)
    for result in results:
        for number, (outcome, test) in enumerate(zip(result.outcomes, tests, strict=True), 1):
            assert outcome.predicted is not None
            for row, predicted in zip(test.tolist(), outcome.predicted.tolist(), strict=True):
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
