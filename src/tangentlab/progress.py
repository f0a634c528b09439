"""Word of progress from long loops."""

import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

QUIET_SECONDS = 15.0


def tracked(items: Iterable[T], total: int, what: str) -> Iterator[T]:
    """A line now and then, through the logger, so that parallel jobs can share a terminal."""
    started = spoken = time.monotonic()
    for done, item in enumerate(items, 1):
        yield item
        if (now := time.monotonic()) - spoken >= QUIET_SECONDS and done < total:
            spoken, left = now, (now - started) * (total - done) / done
            from logging import getLogger

            getLogger(__name__).info("%s: %d of %d, about %.0f s to go", what, done, total, left)


def with_bar(items: Iterable[T], total: int, what: str) -> Iterable[T]:
    """A bar for someone who is waiting: on a terminal, once the work has taken a second."""
    if total < 4 or not sys.stderr.isatty():
        return items
    from tqdm import tqdm

    return tqdm(items, what, total, leave=False, delay=1)
