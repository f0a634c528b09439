"""Gather every experiment's results, and write the page, the figures and the tables."""

import gc
from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from tangentlab.catalogue.methods import METHODS
from tangentlab.config.experiment import Experiment
from tangentlab.config.source import Source
from tangentlab.model import hdf5
from tangentlab.model.file import load
from tangentlab.numerics import Ints
from tangentlab.report.content import ExperimentResults, ShownDataset, Trained
from tangentlab.report.products import write
from tangentlab.report.proposals import Proposals
from tangentlab.report.verdict import Verdict
from tangentlab.stages.job import RunningJob
from tangentlab.stages.stored.datasets import StoredDataset, joint_index
from tangentlab.stages.stored.results import read_result
from tangentlab.stages.stored.splits import StoredSplits


def run(
    job: RunningJob,
    datasets: dict[str, Source],
    experiments: dict[str, Experiment],
    **inputs: list[Path],
) -> None:
    """Each input lists its files experiment after experiment."""
    gc.set_threshold(200_000)  # a figure is very many small objects, none of them garbage yet
    files = {name: iter(paths) for name, paths in inputs.items()}

    def results(name: str, experiment: Experiment) -> ExperimentResults:
        stored = [StoredDataset(next(files["samples"])) for _ in experiment.datasets]
        splits = StoredSplits(next(files["split"]))
        shown = zip(experiment.datasets, stored, strict=True)
        with hdf5.read(next(files["summaries"])) as summary:
            entries = enumerate(experiment.methods.items() if experiment.split.n_splits else ())
            found = [read_result(title, e.method, summary[str(n)]) for n, (title, e) in entries]
        return ExperimentResults(
            name=name,
            settings=experiment,
            datasets=[ShownDataset(n, datasets[n], d.sha256, d.index, d.kind) for n, d in shown],
            index=joint_index(stored),
            read=partial(_read, stored),
            identities=splits.identities,
            splits=splits.numbered(),
            results=found,
            trained={title: _trained(job, next(files["train"])) for title in experiment.methods},
        )

    gathered = [results(*item) for item in experiments.items()]
    job.products += write(gathered, job.products[0])
    job.facts |= {experiment.name: _verdict(experiment) for experiment in gathered}
    with job.create() as file:
        hdf5.put_json(file, "experiments", list(experiments))


def _verdict(experiment: ExperimentResults) -> Any:
    """For the end of a run, with the best of the methods that have a model file."""
    entries = experiment.settings.methods
    names = [result.name for result in experiment.ranked] or [experiment.proposer or "", *entries]
    kept = (name for name in names if name and METHODS[entries[name].method].kept)
    return asdict(Verdict.of(experiment)) | {"model": next(kept, None)}


def _trained(job: RunningJob, path: Path) -> Trained:
    with hdf5.read(path) as file:
        if "model" not in file.attrs:
            return Trained(hdf5.get_json(file, "params"), float(file.attrs["seconds"]))
        model = load(job.results / file.attrs["model"])
        trained = Trained.of(model, float(file.attrs["seconds"]))
        if "plane" in file:
            trained = replace(
                trained, plane=file["plane"][()], dominant=file["dominant"][()].tolist()
            )
        if "unlabelled" not in file:
            return trained
        proposals = Proposals.of(model, file["unlabelled"][()], file["distances"][()])
        return replace(trained, proposals=proposals)


def _read(datasets: list[StoredDataset], rows: Sequence[int] | Ints) -> list[NDArray[Any]]:
    """Some samples of the data sets, counted end to end."""
    n_own = len(datasets[0].index)
    places = ((datasets[0], row) if row < n_own else (datasets[1], row - n_own) for row in rows)
    return [dataset.like(datasets[0], slice(row, row + 1))[0] for dataset, row in places]
