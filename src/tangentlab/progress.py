"""Word of progress from long loops."""

import sys
import time
from collections.abc import Iterable, Iterator
from contextvars import ContextVar
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from logging import Logger

T = TypeVar("T")

QUIET_SECONDS = 15.0
SHARE = "% of the job is done"  # ends a line of its log, from which a run estimates its time
WHOLE_JOB = ("splits", "methods", "inner folds")  # the loops that take nearly all of a job's time

_within = ContextVar("within", default=(0.0, 1.0))  # where this turn starts, and its share


def tracked(items: Iterable[T], total: int, what: str) -> Iterator[T]:
    """A line now and then, through the logger, so that parallel jobs can share a terminal."""
    started = spoken = time.monotonic()
    for done, item in enumerate(_shared_out(items, total) if what in WHOLE_JOB else items, 1):
        yield item
        if (now := time.monotonic()) - spoken >= QUIET_SECONDS and done < total:
            spoken, left = now, (now - started) * (total - done) / done
            _log().info("%s: %d of %d, about %.0f s to go", what, done, total, left)


def _shared_out(items: Iterable[T], total: int) -> Iterator[T]:
    """Each turn gets an equal part of the turn of the loop around it."""
    start, share = _within.get()
    try:
        for done, item in enumerate(items):
            _within.set((start + share * min(done, total - 1) / total, share / total))
            yield item
            _log().debug("%.1f%s", 100 * sum(_within.get()), SHARE)
    finally:
        _within.set((start, share))


def _log() -> "Logger":
    from logging import getLogger  # which `predict` does without

    return getLogger(__name__)


def with_bar(items: Iterable[T], total: int, what: str) -> Iterable[T]:
    """A bar for someone who is waiting: on a terminal, once the work has taken a second."""
    if total < 4 or not sys.stderr.isatty():
        return items
    from tqdm import tqdm

    return tqdm(items, what, total, leave=False, delay=1)
