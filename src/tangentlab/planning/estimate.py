"""How long a run has to go: each job's expected cost, at the pace that its like have shown."""

import re
import threading
from collections import Counter
from contextlib import suppress
from pathlib import Path

from tangentlab.catalogue.methods import METHODS
from tangentlab.planning import resources
from tangentlab.planning.jobs import Job
from tangentlab.progress import SHARE

# Costs are in starts of a stage, and matter only beside each other: the pace is measured.
PER_SPLIT = {"auto": 15, "local": 8, "other": 2}  # of a search over the default candidates
DRAWING = 4  # for each method in the report
TRUST = 2  # the cost for which a kind of job is presumed to keep the pace of the whole run


def cost(job: Job) -> float:
    n_splits = len(job.settings.get("splits", [0]))
    if job.rule == "report":
        return DRAWING * (1 + len(job.needs("train")))
    if job.rule == "preprocess":
        return PER_SPLIT["auto"] / 3 if job.settings["lineup"] else 1
    if "entry" not in job.settings:
        return 1 + n_splits * (job.rule in ("pca", "graph"))
    spec = METHODS[job.settings["entry"].method]
    is_local = "n_neighbors" in spec.settings
    search = PER_SPLIT["auto" if spec.chooses else "local" if is_local else "other"]
    if job.rule == "evaluate" and spec.chooses:
        return 1 + n_splits
    return 1 + n_splits * search


def urgency(jobs: list[Job]) -> dict[Job, float]:
    """The cost of the longest chain that each job starts, as a share of the longest of all."""
    after, chains = Counter[Job](), {}
    for job in reversed(jobs):  # each comes after its inputs
        chains[job] = cost(job) + after[job]
        after |= Counter(dict.fromkeys(job.inputs, chains[job]))
    longest = max(chains.values())
    return {job: chain / longest for job, chain in chains.items()}


def _kind(job: Job) -> object:
    """A method's jobs fit the same candidates, so that each tells the pace of the others."""
    return job.where if "entry" in job.settings else (job.rule, job.where)


class Estimate:
    """logs: of each job that is to run. slots: cores, or submissions at a time."""

    def __init__(self, logs: dict[Job, Path], slots: int, began: float) -> None:
        self.jobs = {job.output.stem: job for job in logs}
        self.began, self.failed = began, set[Job]()
        self._logs, self._slots, self._lock = logs, slots, threading.Lock()
        self._running, self._took = dict[Job, float](), dict[Job, float]()

    def start(self, name: str, now: float) -> None:
        if job := self.jobs.get(name):
            with self._lock:
                self.failed.discard(job)
                self._running[job] = now

    def finish(self, name: str, now: float) -> None:
        if job := self.jobs.get(name):
            with self._lock:
                self._took[job] = now - self._running.pop(job)

    def fail(self, name: str) -> None:
        if job := self.jobs.get(name):
            with self._lock:
                self._running.pop(job, None)
                self.failed.add(job)

    def busy_with(self) -> str:
        with self._lock:
            return ", ".join(dict.fromkeys(map(_title, self._running)))

    def left(self, now: float) -> tuple[float, bool]:
        """In seconds, and whether a search has been timed. Until then it is a guess."""
        with self._lock:
            running, took, failed = dict(self._running), dict(self._took), set(self.failed)
        timed = {job: (1.0, seconds) for job, seconds in took.items()}
        timed |= {job: self._last_word(job, started) for job, started in running.items()}
        paid, spent = Counter[object](), Counter[object]()
        for job, (share, seconds) in timed.items():
            paid.update({_kind(job): share * cost(job)})
            spent.update({_kind(job): seconds})
        overall = (spent.total() + 1) / (paid.total() + TRUST)

        work, ends = 0.0, dict[Job, float]()
        for job in self.jobs.values():  # each comes after its inputs
            if job in failed or not failed.isdisjoint(job.inputs):
                failed.add(job)
            elif job not in took:
                share, then = timed.get(job, (0, 0))
                pace = (spent[_kind(job)] + TRUST * overall) / (paid[_kind(job)] + TRUST)
                silent = now - running.get(job, now) - then
                # A job that is overdue is likely to go on for a part of that time again.
                seconds = max((1 - share) * cost(job) * pace - silent, silent / 3)
                work += seconds * min(resources.threads(job), self._slots)
                ends[job] = seconds + max((ends.get(each, 0) for each in job.inputs), default=0)
        searches = [job for job in self.jobs.values() if "entry" in job.settings]
        is_measured = not searches or any(paid[_kind(job)] for job in searches)
        return max([work / self._slots, *ends.values()]), is_measured

    def _last_word(self, job: Job, started: float) -> tuple[float, float]:
        """The share of a running job that its log says is done, and the seconds that took."""
        with suppress(OSError, IndexError):
            seconds = self._logs[job].stat().st_mtime - started
            text = self._logs[job].read_text(errors="replace")
            percent = re.findall(rf"^(\d+\.\d){SHARE}$", text, re.MULTILINE)[-1]
            if seconds > 0:  # or else it is the log of an earlier run
                return float(percent) / 100, seconds
        return 0, 0


def _title(job: Job) -> str:
    return f"{job.rule} {job.where.rpartition('.')[2]}" if "entry" in job.settings else job.rule
