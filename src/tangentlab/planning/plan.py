"""Which jobs a configuration needs, and what each depends on."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from tangentlab.catalogue.methods import METHODS
from tangentlab.catalogue.values import Grid
from tangentlab.config.codec import encode
from tangentlab.config.experiment import Entry, Experiment
from tangentlab.config.root import Config
from tangentlab.config.split import FINAL
from tangentlab.errors import located
from tangentlab.planning import photos
from tangentlab.planning.digests import PACKAGE, Digests, short
from tangentlab.planning.jobs import Job
from tangentlab.planning.libraries import installed_version
from tangentlab.planning.sources import DataFolder, resolve, split_files, with_fallback

SHARED_PCA = 200  # axes that every pca job keeps, so that most methods can share one
TABLES = ("summary.csv", "predictions.csv", "choices.csv")


class Plan:
    """`jobs` holds every job by its name, which follows from what it does; `report` is the last."""

    def __init__(self, config: Config, digests: Digests) -> None:
        self.results = Path(config.results).expanduser()
        self.jobs: dict[str, Job] = {}
        self._folder = DataFolder(config.data_dir, digests)
        settled = {name: with_fallback(e, self._folder) for name, e in config.experiments.items()}
        self.notices = [f"experiments.{name}: {why}" for name, (_, why) in settled.items() if why]
        self.config = replace(config, experiments={name: e for name, (e, _) in settled.items()})
        shown = [job for item in self.config.experiments.items() for job in self._experiment(*item)]
        self.report = self._add(
            "report",
            "report",
            {"datasets": config.datasets, "experiments": self.config.experiments},
            shown,
            data=[digests.data(PACKAGE / "report" / "templates")],
            products=[self.results / "report.html"],
        )

    def _add(
        self,
        rule: str,
        where: str,
        settings: dict[str, Any],
        inputs: list[Job],
        label: str = "",
        data: Iterable[str] = (),
        products: Iterable[Path] = (),
    ) -> Job:
        """Enter a job, or give the equal one that is there. One with products is named for them."""
        files = list(products)
        identity: object = [encode(settings), [job.output.stem for job in inputs]]
        identity = files[0].relative_to(self.results).parts if files else identity
        name = f"{re.sub(r'[^A-Za-z0-9]+', '_', label or rule)[:40]}-{short([rule, identity])}"
        output = self.results / "cache" / rule / f"{name}.h5"
        job = Job(rule, where, output, settings, inputs, list(data), files)
        return self.jobs.setdefault(name, job)

    def _ingest(self, name: str, preprocess: Grid) -> Job:
        with located(where := f"datasets.{name}"):
            source, digests = resolve(self.config.datasets[name], self._folder)
        source = replace(source, crop="face") if preprocess.get("crop") == ["face"] else source
        label = source.builtin or source.place.stem
        job = self._add("ingest", where, {"source": source}, [], label, digests.values())
        job.hints["digests"] = digests
        return job

    def _split(self, where: str, experiment: Experiment, datasets: list[Job]) -> tuple[Job, int]:
        """The job, and how many splits it makes."""
        with located(where):
            files = split_files(experiment.split, self._folder)
        rule, open_set = experiment.split, experiment.open_set
        settings = {
            # The job has the test set and the files as they are, whatever they are called.
            "rule": replace(rule, test=rule.test and "given", files=rule.files and "given"),
            "files": [str(file) for file in files],
            "unknown_classes": open_set and open_set.unknown_classes,
        }
        job = self._add("split", where, settings, datasets, data=map(self._folder.digest, files))
        return job, len(files) or rule.n_splits

    def _experiment(self, name: str, experiment: Experiment) -> list[Job]:
        """Add an experiment's jobs, and give those that the report draws on."""
        with located(where := f"experiments.{name}"):
            experiment = photos.with_one_crop(experiment)
        datasets = [self._ingest(each, experiment.preprocess) for each in experiment.datasets]
        split, count = self._split(f"{where}.split", experiment, datasets)
        step, open_set = self.config.splits_per_job, experiment.open_set
        batches = [list(range(count)[start : start + step]) for start in range(0, count, step)]

        scored, trained = list[Job](), list[Job]()
        for title, given in experiment.methods.items():
            here = f"{where}.methods.{title}"
            with located(here):
                grid = experiment.preprocess | given.preprocess
                entry = replace(given, preprocess=photos.with_networks_placed(grid, self._folder))
                weights = list(photos.weight_digests(entry.preprocess, self._folder))
            split.hints.setdefault("entries", {})[here] = entry
            lineup = entry.method if METHODS[entry.method].chooses else None
            settings: dict[str, Any] = {"grid": entry.preprocess, "lineup": lineup}
            features = self._add(
                "preprocess", f"{where}.preprocess", settings, datasets, data=weights
            )
            inputs = [*datasets, features, split]
            search = {
                "entry": Entry(method=entry.method, grid=entry.grid),
                "false_accept_rate": open_set and open_set.false_accept_rate,
            }
            serves = experiment.split.trains_on_most and not open_set
            own = [self._evaluate(here, entry, search, batch, inputs, serves) for batch in batches]
            scored += own
            if serves:
                inputs = list(dict.fromkeys(earlier for job in own for earlier in job.inputs))
            files, data = self._models(name, title, entry), _borrowed(entry)
            trained += [self._add("train", here, search, inputs, title, data, files)]

        settings = {"methods": {title: e.method for title, e in experiment.methods.items()}}
        inputs, tables = [*datasets, split], [self.results / name / table for table in TABLES]
        summary = self._add("summarize", where, settings, inputs + scored, name, products=tables)
        return [*inputs, summary, *trained]

    def _evaluate(
        self,
        where: str,
        entry: Entry,
        search: dict[str, Any],
        batch: list[int],
        inputs: list[Job],
        serves: bool,
    ) -> Job:
        """The chain from `pca` to `evaluate`, for one batch of splits.

        serves: whether `train` draws on it. The first `pca` job then has the final split too.
        """
        splits, label = {"splits": batch}, f"from {batch[0] + 1}"
        for stage in METHODS[entry.method].stages:
            settings = _pca_settings(entry.grid) if stage == "pca" else _graph_settings(entry)
            final = [FINAL] * (serves and stage == "pca" and batch[0] == 0)
            job = self._add(stage, where, settings | {"splits": batch + final}, inputs, label)
            job.hints["inner"] = job.hints.get("inner") or _has_a_choice(entry)
            inputs = [*inputs, job]
        label = f"{entry.method} {label}"
        fit = self._add("fit", where, search | splits, inputs, label, _borrowed(entry))
        return self._add("evaluate", where, search | splits, [*inputs, fit], label)

    def _models(self, experiment: str, title: str, entry: Entry) -> list[Path]:
        model = self.results / experiment / "models" / f"{title}.h5"
        embedding = self.results / experiment / "embeddings" / f"{title}.csv"
        spec = METHODS[entry.method]
        return [model] * spec.kept + [embedding] * spec.projects


def _borrowed(entry: Entry) -> list[str]:
    """The version of a borrowed estimator's package. A receipt watches one that is only a file."""
    return [installed_version(name.partition(".")[0]) for name in entry.grid.get("estimator", [])]


def _pca_settings(grid: Grid) -> dict[str, Any]:
    counts = (size for size in grid.get("pca", []) if isinstance(size, int))
    return {"size": max([SHARED_PCA, *counts])}


def _graph_settings(entry: Entry) -> dict[str, Any]:
    """As little of the grid as the graphs depend on, so that they are shared and rarely rerun."""
    grid = entry.grid
    kept = {name: grid.get(name, []) for name in ("pca", "search")}
    kept["n_neighbors"] = sorted(grid.get("n_neighbors", []))[-1:]
    if not (kept["n_neighbors"] and kept["pca"]) or "auto" in kept["pca"]:
        kept["n_components"] = grid.get("n_components", [])  # from which their defaults follow
    own = METHODS[entry.method].sparse and "n_components" in kept
    given = {name: values for name, values in kept.items() if values}
    return {"grid": given, "method": entry.method if own else None}


def _has_a_choice(entry: Entry) -> bool:
    """Whether inner folds may be needed. What `pca` and `graph` skip, `fit` can work out itself."""
    given, searched = (
        entry.grid | entry.preprocess,
        {"pca", "n_neighbors", "n_components", "metric"},
    )
    defaulted = searched.intersection(METHODS[entry.method].settings) - given.keys()
    return bool(defaulted) or "auto" in given.get("pca", []) or any(v[1:] for v in given.values())
