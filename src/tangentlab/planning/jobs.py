"""A job: one run of one stage."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from tangentlab.config.codec import encode
from tangentlab.planning.digests import short


@dataclass(frozen=True, eq=False)
class Job:
    """where: its place in the configuration.

    settings, inputs: what the job's file is named for, so that equal jobs are one job.
    data: digests of what it reads outside the cache.
    products: the files for users that it writes besides.
    hints: further arguments of its stage, which have no bearing on its results.
    """

    rule: str
    where: str
    output: Path
    settings: dict[str, Any]
    inputs: list["Job"]
    data: list[str] = field(default_factory=list)
    products: list[Path] = field(default_factory=list)
    hints: dict[str, Any] = field(default_factory=dict)

    @cached_property
    def fingerprint(self) -> dict[str, str]:
        """Digests of what its result follows from, bar the code: its receipt lists that."""
        return {
            "settings": short([self.rule, encode(self.settings)]),
            "data": short(self.data),
            "inputs": of_inputs([job.fingerprint for job in self.inputs]),
        }

    def needs(self, rule: str) -> list["Job"]:
        return [job for job in self.inputs if job.rule == rule]


def of_inputs(fingerprints: list[dict[str, str]]) -> str:
    return short(sorted(map(short, fingerprints)))


def results_of(output: Path) -> Path:
    """The results folder that holds `cache/<rule>/<name>.h5`."""
    return output.parents[2]
