"""The whole configuration."""

import re
from collections.abc import Iterable
from typing import Annotated, Self

from tangentlab.catalogue.values import POSITIVE
from tangentlab.config.experiment import Experiment, Name
from tangentlab.config.section import Checked, Count, Section
from tangentlab.config.source import Source
from tangentlab.errors import InputError, unknown


class Config(Section):
    datasets: dict[str, Source]
    experiments: dict[Name, Experiment]
    results: str = "results"
    data_dir: str = "."
    splits_per_job: Count = 5
    memory_gb: Annotated[float, Checked(POSITIVE)] | None = None

    def checked(self) -> Self:
        if not self.results or re.search("[{}]", self.results):
            raise InputError("results: name a folder without braces, Snakemake's wildcards.")
        if not self.experiments:
            raise InputError("experiments: there are none. Add one.")
        _distinct_files("experiments", self.experiments, reserved=("cache", "logs", "report.html"))
        for name, experiment in self.experiments.items():
            where = f"experiments.{name}"
            _distinct_files(f"{where}.methods", experiment.methods)
            for key, used in zip(("dataset", "split.test"), experiment.datasets, strict=False):
                if used not in self.datasets:
                    raise InputError(f"{where}.{key}: {unknown('data set', used, self.datasets)}")
            if self.datasets.get(experiment.split.test or "") == self.datasets[experiment.dataset]:
                raise InputError(f"{where}.split.test: that is the training data. Name another.")
        return self


def _distinct_files(where: str, names: Iterable[str], reserved: Iterable[str] = ()) -> None:
    taken = set(reserved)
    for name in names:
        if name.casefold() in taken:
            raise InputError(f"{where}: {name!r} would share its files with another. Rename it.")
        taken.add(name.casefold())
