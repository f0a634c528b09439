"""The plan, in the terms that the rules ask for."""

import atexit
import os
import shlex
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import chdir, contextmanager
from functools import cache, cached_property
from importlib import import_module
from pathlib import Path
from typing import Any, NoReturn

from tangentlab.config.codec import encode
from tangentlab.config.parse import parse
from tangentlab.config.text import check_file
from tangentlab.errors import InputError, unknown
from tangentlab.files import checksum
from tangentlab.planning import (
    ending,
    estimate,
    internals,
    libraries,
    presence,
    products,
    resources,
)
from tangentlab.planning.digests import PACKAGE, Digests
from tangentlab.planning.jobs import Job
from tangentlab.planning.plan import Plan
from tangentlab.planning.receipts import Receipt
from tangentlab.terminal import FAILED, say

# The package is not in the conda environment, and what lies beside it must not hide what is.
IN_CONDA = (
    "import runpy, sys; sys.path.append(sys.argv.pop(1)); "
    "runpy.run_module('tangentlab.stages', run_name='__main__')"
)


@contextmanager
def _or_exit() -> Iterator[None]:
    """In a Snakefile, an exception would be shown with a traceback."""
    try:
        yield
    except InputError as error:
        _exit(str(error))


def _exit(cause: str) -> NoReturn:
    say(FAILED + cause)
    sys.exit(1)


def _require_writable(path: Path) -> None:
    folder = next(each for each in (path, *path.parents) if each.exists())
    if not os.access(folder, os.W_OK):
        raise InputError(f"{folder} is read-only, and a run has to write there.")


def default_configfile(workflow: Any) -> bool:
    """Whether config.yaml is to be read. The text of whichever file is gets checked."""
    given = internals.given_configfiles(workflow)
    with _or_exit():
        for path in given or [Path("config.yaml")]:
            check_file(path)
    return not given


class Jobs:
    """Each rule has one wildcard, `name`, by which these functions look up a job of the plan.

    A job's declared output is its HDF5 file in the cache. Reports, tables and models are not
    declared, because Snakemake deletes a job's outputs before it starts: a run that fails would
    take the last good model with it. Receipts watch them instead.
    """

    def __init__(self, config: Mapping[str, Any], workflow: Any) -> None:
        self._workflow, self._started, self._digests = workflow, time.time(), Digests()
        with _or_exit():
            _require_writable(Path.cwd() / ".snakemake")
            self.plan = Plan(parse(config), self._digests)
        self._versions = libraries.versions()
        self._current = self._digests.code() | self._versions
        self._digests.remember()
        atexit.register(self._digests.remember)
        self._say = cache(say)
        self._stale, self._begin = cache(self._why_stale), cache(self._take_over)
        self._checksum = cache(checksum)
        self._to_be_read, self._refusals = set[Job](), set[str]()
        self._succeeded, self._causes = False, set[str]()
        for notice in self.plan.notices:
            self._say(notice)

    def _take_over(self) -> None:
        """Before Snakemake decides what to run: make sure of the results folder."""
        if not internals.is_main(self._workflow):
            return
        with _or_exit():
            products.require_room(self.plan)
            if internals.executes(self._workflow):
                presence.claim(self.plan.results, self._say)
                atexit.register(self._end, Path.cwd())
        if left := products.left_over(self.plan):
            self._say(f"No longer in the configuration, and kept as they were: {', '.join(left)}")
        self._verify_inputs()

    def _verify_inputs(self) -> None:
        """Have the files that waiting jobs will read checked in full, whatever their times say."""
        while True:
            waiting = set[Job]()
            for job in self.plan.jobs.values():  # each comes after its inputs
                if not (waiting.isdisjoint(job.inputs) and self._is_done(job)):
                    waiting.add(job)
            read = {earlier for job in waiting for earlier in job.inputs} - waiting
            if read <= self._to_be_read:
                return
            self._to_be_read |= read
            self._stale.cache_clear()

    def _job(self, wildcards: Any) -> Job:
        if wildcards.name not in self.plan.jobs:
            _exit("the configuration has changed since this run began. Start it again.")
        return self.plan.jobs[wildcards.name]

    def _why_stale(self, job: Job) -> str | None:
        """Why files are there that this job, as it now stands, would not have written."""
        if not job.output.exists():
            return None

        def of_file(path: Path) -> int:
            """No later job reads a product, and would notice damage that left its times alone."""
            if path != job.output or job in self._to_be_read:
                return self._checksum(path)
            return self._digests.checksum(path)

        receipt = Receipt.of(job.output)
        outdated = receipt.outdated(job.fingerprint, self._current)
        return outdated or receipt.damaged(job.output, of_file)

    def needs(self, rule: Any = None) -> Callable[..., list[str]]:
        """The files that a job takes from the jobs of `rule`.

        Snakemake asks this of just the jobs that it needs, before it decides which to run. So this
        is also where a job that is stale is made to run again.
        """
        name = Path(rule.output[0]).parent.name if rule else ""

        def inputs(wildcards: Any) -> list[str]:
            self._begin()
            job = self._job(wildcards)
            if reason := self._stale(job):
                internals.force(self._workflow, job.output)
                if not any(self._stale(earlier) for earlier in job.inputs):
                    self._say(f"{job.rule} reruns for {job.where}: {reason}.")
            return [str(earlier.output) for earlier in job.needs(name)]

        return inputs

    def cached(self, rule: str) -> str:
        return str(self.plan.results / "cache" / rule / "{name}.h5")

    def log(self, rule: str) -> str:
        return str(self.plan.results / "logs" / rule / "{name}.log")

    def _log_of(self, job: Job) -> Path:
        return Path(self.log(job.rule).format(name=job.output.stem))

    def stage(self, wildcards: Any, input: Any, output: Any) -> str:
        """The command that runs a stage, with each input as `name=file`."""
        python = [sys.executable, "-m", "tangentlab.stages"]
        if internals.uses_conda(self._workflow):
            python = ["python", "-c", IN_CONDA, str(PACKAGE.parent)]
        files = (f"{name}={file}" for name, files in input.items() for file in files)
        return shlex.join([*python, self._job(wildcards).rule, str(output), *files])

    def settings(self, *names: str) -> Callable[..., str]:
        """These arguments of a stage as JSON, with what it needs to write its receipt.

        Taking `output` keeps this out of Snakemake's rerun triggers, which receipts replace.
        """

        def settings(wildcards: Any, output: Any) -> str:
            job = self._job(wildcards)
            arguments = job.settings | job.hints
            assert arguments.keys() == set(names), f"rule {job.rule} lists other settings"
            about = {
                "where": job.where,
                "reason": self._stale(job),
                "fingerprint": job.fingerprint,
                "products": [str(product) for product in job.products],
                "versions": self._versions,
                "memory_gb": self.plan.config.memory_gb,
                "keep_going": internals.keeps_going(self._workflow),
            }
            return encode(arguments | {"job": about})

        return settings

    def priority(self, wildcards: Any) -> float:
        """From 0 to 1: the more work waits for a job, the sooner it runs."""
        return self._urgency[self._job(wildcards)]

    @cached_property
    def _urgency(self) -> dict[Job, float]:
        return estimate.urgency(list(self.plan.jobs.values()))

    def threads(self, wildcards: Any, input: Any) -> int:
        return resources.threads(self._job(wildcards))

    def megabytes(self, wildcards: Any, input: Any, attempt: int) -> int:
        """Taking `input` puts the estimate off until the job's inputs can be measured."""
        return resources.megabytes(self._job(wildcards), attempt)

    def minutes(self, wildcards: Any, input: Any, attempt: int) -> int:
        return resources.minutes(self._job(wildcards), attempt)

    def maker(self, wildcards: Any) -> str:
        """The output of the job that writes the product `wildcards.path`."""
        self._begin()
        makers, path = products.makers(self.plan), self.plan.results / wildcards.path
        if path not in makers:
            _exit(unknown("target", str(path), map(str, makers)))
        return str(makers[path].output)

    def start(self) -> None:
        internals.show_refused_submissions(self._workflow, self._refusals.add)
        internals.lift_rate_limit(self._workflow)
        with _or_exit():
            _require_writable(self.plan.results)
        self._check_settings()
        names = set(internals.waiting(self._workflow))
        waiting = (job for name, job in self.plan.jobs.items() if name in names)
        internals.tell_loggers(waiting={job: self._log_of(job) for job in waiting})

    def _check_settings(self) -> None:
        """Before any fit: a `split` job that runs checks its entries, and this does the others'."""
        if internals.keeps_going(self._workflow):
            return
        waiting = {job.where for job in self.plan.jobs.values() if not self._is_done(job)}
        for split in (job for job in self.plan.jobs.values() if job.rule == "split"):
            entries = {at: e for at, e in split.hints["entries"].items() if at in waiting}
            if entries and all(map(self._is_done, [split, *split.inputs])):
                self._check(split, entries)

    def _check(self, split: Job, entries: Mapping[str, Any]) -> None:
        check = import_module("tangentlab.stages.checks").check_entries  # which needs NumPy
        with _or_exit():
            datasets = [job.output for job in split.inputs]
            check(entries, datasets, split.output, self.plan.config.memory_gb)

    def _is_done(self, job: Job) -> bool:
        return job.output.exists() and not self._stale(job)

    def succeed(self) -> None:
        self._to_be_read.clear()
        self._checksum.cache_clear()
        self._stale.cache_clear()
        for job in self.plan.jobs.values():
            self._is_done(job)  # fills the memo
        self._succeeded = True

    def fail(self) -> None:
        """Each cause is given once."""
        logs = {name: self._log_of(job) for name, job in self.plan.jobs.items()}
        causes = {name: ending.cause_in(log, self._started) for name, log in logs.items()}
        self._causes = {*filter(None, causes.values()), *map(ending.of_refusal, self._refusals)}
        for names in [] if self._refusals else internals.failed(self._workflow):
            if names and not any(map(causes.get, names)):
                jobs = [job for name, job in self.plan.jobs.items() if name in names]
                self._causes.add(ending.of_silence(jobs, self._log_of(jobs[0]).parents[1]))

    def _end(self, folder: Path) -> None:
        """At exit, to come after Snakemake's last words: with nothing to do, it calls no hook."""
        for cause in sorted(self._causes):
            say(f"\n{cause}")
        if not (self._succeeded or internals.had_nothing_to_do(self._workflow)):
            return
        with chdir(folder):  # Snakemake has left its --directory
            is_answered = self._is_done(self.plan.report)
        if is_answered:
            ending.show_answers(self.plan, Path(os.path.relpath(folder)) / self.plan.results)
        else:
            say("Done as far as asked. The report needs a run of the whole workflow.")
