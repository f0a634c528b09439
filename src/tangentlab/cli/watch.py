"""A logger plugin for Snakemake, which shows a run as one bar, or as a few lines in a log."""

import logging
import os
import sys
import tempfile
import threading
import time
from contextlib import ExitStack, suppress
from typing import Any

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent

from tangentlab.planning.estimate import Estimate
from tangentlab.terminal import say

TICK = 0.5  # seconds between two looks at the jobs
LINE_SECONDS = 10  # without a terminal, a line for each quarter of the run, and no sooner than this

interrupted = threading.Event()


class LogHandler(LogHandlerBase):
    """Of a run's own messages it keeps the warnings, and the errors that no job accounts for."""

    writes_to_stream = has_filter = True
    writes_to_file = has_formatter = needs_rulegraph = False

    def __post_init__(self) -> None:
        self._executes, self._slots = False, 1
        self._errors: list[logging.LogRecord] = []
        self._names: dict[int, str] = {}
        self._estimate: Estimate | None = None
        self._cleanup = ExitStack()

    def emit(self, record: Any) -> None:
        event = getattr(record, "event", None)
        # One message of a run comes before the event that marks its start.
        self._executes |= (
            event == LogEvent.WORKFLOW_STARTED or record.funcName == "execute_workflow"
        )
        if hasattr(record, "waiting"):
            self._estimate = Estimate(record.waiting, self._slots, record.created)
            self._cleanup.enter_context(Display(self._estimate))
        elif event == LogEvent.RESOURCES_INFO:
            self._slots = getattr(record, "cores", getattr(record, "nodes", self._slots))
        elif self._estimate and event == LogEvent.JOB_INFO:
            self._names[record.jobid] = record.wildcards.get("name")
            self._estimate.start(self._names[record.jobid], record.created)
        elif self._estimate and event == LogEvent.JOB_FINISHED:
            self._estimate.finish(self._names[record.job_id], record.created)
        elif self._estimate and event == LogEvent.JOB_ERROR:
            self._estimate.fail(self._names[record.jobid])
        elif record.levelno >= logging.ERROR:
            self._errors.append(record)
        elif record.levelno > logging.INFO or record.module == "conda" or not self._executes:
            stream = sys.stdout if self.common_settings.stdout else sys.stderr
            say(self.format(record), stream)

    def close(self) -> None:
        self._cleanup.close()
        fatal = any(getattr(each, "event", None) == LogEvent.ERROR for each in self._errors)
        if fatal and not (interrupted.is_set() or (self._estimate and self._estimate.failed)):
            say("\n".join(map(self.format, self._errors)).strip())
        self._errors.clear()


class Display:
    """While it is open, whatever this process and its jobs print is shown above the bar, once."""

    def __init__(self, estimate: Estimate) -> None:
        self._estimate, self._seen = estimate, set[str]()
        self._share, self._spoken = 0.0, (0, estimate.began)
        self._over = threading.Event()

    def __enter__(self) -> None:
        encoding = sys.stderr.encoding
        with ExitStack() as stack:
            self._stream = stack.enter_context(os.fdopen(os.dup(2), "w", encoding=encoding))
            # A file and not a pipe, since jobs must be able to outlive a run that is killed.
            self._printed, self._read = stack.enter_context(tempfile.TemporaryFile("a+b")), 0
            for number in 1, 2:
                stack.callback(os.dup2, os.dup(number), number)
                os.dup2(self._printed.fileno(), number)
            self._bar = stack.enter_context(self._new_bar())
            if self._bar.disable:
                say(f"Jobs to run: {len(self._estimate.jobs)}.", self._stream)
            ticker = threading.Thread(target=self._tick, daemon=True)
            ticker.start()
            stack.callback(ticker.join)
            self._cleanup = stack.pop_all()

    def __exit__(self, *_: object) -> None:
        self._over.set()
        self._cleanup.close()

    def _new_bar(self) -> Any:
        from tqdm import tqdm

        layout = "{percentage:3.0f}% |{bar:20}| {elapsed}, {desc}"
        options = {"leave": False, "dynamic_ncols": True, "disable": None}
        return tqdm(desc="starting", total=1, file=self._stream, bar_format=layout, **options)

    def _tick(self) -> None:
        with suppress(OSError):  # the terminal may be gone
            while not self._over.wait(TICK):
                self._pass_on(whole_lines=True)
                self._draw(time.time())
            self._pass_on(whole_lines=False)

    def _pass_on(self, whole_lines: bool) -> None:
        file = self._printed.fileno()
        new = os.pread(file, os.fstat(file).st_size - self._read, self._read)
        new = new[: new.rfind(b"\n") + 1] if whole_lines else new
        self._read += len(new)
        for line in new.decode(errors="replace").split("\n"):
            line = line.rstrip().rpartition("\r")[2]  # of another bar, its last state
            if line and line not in self._seen and not interrupted.is_set():
                self._seen.add(line)
                self._bar.clear()
                say(line, self._stream)

    def _draw(self, now: float) -> None:
        spent, (left, is_measured) = now - self._estimate.began, self._estimate.left(now)
        self._share = max(self._share, min(spent / (spent + left), 0.99))
        state = f"about {roughly(left)} left" if is_measured else "estimating"
        if self._estimate.failed:
            state += f", {len(self._estimate.failed)} failed"
        quarter, (last, when) = int(4 * self._share), self._spoken
        if not self._bar.disable:
            self._bar.n = self._share
            self._bar.set_description_str(f"{state}: {self._estimate.busy_with()}")
        elif is_measured and quarter > last and now - when >= LINE_SECONDS:
            self._spoken = quarter, now
            say(f"{self._share:.0%} done after {roughly(spent)}, {state}.", self._stream)


def roughly(seconds: float) -> str:
    if seconds < 90:
        return f"{max(5, 5 * round(seconds / 5))} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
