"""Run one job: `python -m tangentlab.stages RULE OUTPUT NAME=FILE…`, with its settings on stdin."""

import gc
import logging
import os
import resource
import sys
import time
from collections import defaultdict
from contextlib import nullcontext
from functools import partial
from importlib import import_module
from pathlib import Path

from tangentlab import progress
from tangentlab.config.codec import decode
from tangentlab.errors import InputError, located
from tangentlab.stages.job import RunningJob
from tangentlab.terminal import WATCHED, printable

log = logging.getLogger("tangentlab")


def carry_out(rule: str, output: Path, inputs: dict[str, list[Path]]) -> None:
    started, settings = time.perf_counter(), decode(sys.stdin.read())
    about = settings.pop("job")
    job = RunningJob(output, **about | {"products": list(map(Path, about["products"]))})
    log.info("%s for %s", rule, job.where)
    if job.reason:
        log.info("It runs again, since %s.", job.reason)
    logging.getLogger(progress.__name__).addFilter(partial(_signed, f"{rule} {job.where}"))
    job.begin([path for paths in inputs.values() for path in paths])
    with nullcontext() if rule == "split" else located(job.where):
        import_module(f"tangentlab.stages.{rule}").run(job, **inputs, **settings)
    log.info("done in %.2f s, peak %.0f MB", time.perf_counter() - started, _peak_bytes() / 1e6)


def _peak_bytes() -> int:
    """On Linux, `ru_maxrss` starts at the peak of the process that this one was forked from."""
    if sys.platform == "linux":
        return 1024 * int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def _signed(job: str, line: logging.LogRecord) -> bool:
    if line.levelno == logging.INFO:
        line.msg, line.args = f"{job}: {line.getMessage()}", ()
    return True


class Terminal(logging.StreamHandler):  # type: ignore[type-arg]
    """Notes, and also progress and errors unless the run shows those itself."""

    def emit(self, line: logging.LogRecord) -> None:
        is_progress = line.levelno == logging.INFO and line.name == progress.__name__
        is_wanted = (is_progress or line.levelno >= logging.ERROR) and WATCHED not in os.environ
        if is_wanted or line.levelno == logging.WARNING:
            super().emit(line)

    def format(self, line: logging.LogRecord) -> str:
        return "\n".join(map(printable, super().format(line).split("\n")))


def main(rule: str, output: str, *files: str) -> int:
    inputs = defaultdict(list)
    for name, _, path in (each.partition("=") for each in files):
        inputs[name].append(Path(path))
    (log_file,) = inputs.pop("log")
    logging.basicConfig(format="%(message)s", handlers=[logging.FileHandler(log_file), Terminal()])
    logging.raiseExceptions = False  # on a full disk, the terminal still gets the message
    log.setLevel(logging.DEBUG)
    try:
        carry_out(rule, Path(output), inputs)
    except KeyboardInterrupt:
        return 130
    except InputError as error:
        log.error("Error: %s", error)
    except OSError as error:
        log.error("Error: %s. Put that right, then run again; finished work is kept.", error)
    except MemoryError:
        log.error("Error: the job of %s ran out of memory. Give it more, or less data.", log_file)
    except Exception as error:
        log.info("", exc_info=True)
        log.error("Error: %r. This is a fault in tangentlab; %s has the details.", error, log_file)
    else:
        return 0
    return 1


if __name__ == "__main__":
    status = main(*sys.argv[1:])
    gc.freeze()  # which spares the exit a search through all that was imported
    sys.exit(status)
