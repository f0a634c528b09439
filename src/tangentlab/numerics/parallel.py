"""Threads that leave no trace in the result.

BLAS is held to one thread, and work is cut into blocks whose size follows from the data alone.
Sums are added in block order, so one core and many give the same bits.
"""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ContextDecorator
from functools import cache, cached_property, reduce, wraps
from importlib import import_module
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from tangentlab.numerics.arrays import Array
from tangentlab.progress import tracked

T = TypeVar("T")
Scalar = TypeVar("Scalar", bound=np.generic)

BLOCK_VALUES = 2**18  # 2 MB of doubles: a block and its temporaries stay in the cache

# glibc hands freed blocks back to the kernel unless it has seen a larger one come and go, and
# faulting their pages in again costs a third of a sweep's time. This one is never touched.
np.empty(30 * 2**20, dtype=np.uint8)


def cores() -> int:
    """What Snakemake, joblib or the user gave through OMP_NUM_THREADS; or all that are open."""
    given = os.environ.get("OMP_NUM_THREADS", "")
    if given.isdecimal() and int(given):
        return int(given)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _SerialBlas(ContextDecorator):
    """Holds BLAS to one thread."""

    def __init__(self) -> None:
        self._depth = 0
        self._lock = threading.Lock()

    @cached_property
    def _blas(self) -> Any:
        return ThreadpoolController().select(user_api="blas")

    def __enter__(self) -> None:
        with self._lock:
            if self._depth == 0:
                self._limit = self._blas.limit(limits=1)
            self._depth += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._depth -= 1
            if self._depth == 0:
                self._limit.restore_original_limits()

    def in_worker(self) -> None:
        """A BLAS that is built on OpenMP keeps a limit for each thread."""
        self._blas.limit(limits=1)


serial_blas = _SerialBlas()


@cache
def _with_scipys() -> Any:
    import_module("scipy.linalg")
    return ThreadpoolController().select(user_api="blas")


def serial_scipy() -> AbstractContextManager[Any]:
    """SciPy brings a BLAS of its own, which may load after `serial_blas` has looked for one."""
    return _with_scipys().limit(limits=1)


def in_blocks(
    work: Callable[[slice], T], n_rows: int, row_values: int, min_rows: int = 1
) -> Iterator[T]:
    """Yield `work` of each block of rows, in order. One row takes `row_values` numbers."""
    count = -(-n_rows // max(min_rows, BLOCK_VALUES // max(row_values, 1))) or 1
    count += count % 2 * (1 < count < n_rows)  # so that two cores end together
    blocks = [slice(n_rows * n // count, n_rows * (n + 1) // count) for n in range(count)]
    caller = getattr(work, "__qualname__", "").partition(".<")[0]
    return tracked(_results(work, blocks), len(blocks), f"blocks of {caller}")


def _results(work: Callable[[slice], T], blocks: list[slice]) -> Iterator[T]:
    with serial_blas:
        is_worker = threading.current_thread().name.startswith(__name__)
        if len(blocks) == 1 or is_worker or (workers := cores()) == 1:
            yield from map(work, blocks)
            return
        pool, pending = _pool(os.getpid(), workers), deque[Any]()
        try:
            for block in blocks:
                pending.append(pool.submit(work, block))
                if len(pending) > 4 * workers:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            for unwanted in [each for each in pending if not each.cancel()]:
                unwanted.exception()  # waits for it


@cache
def _pool(process: int, workers: int) -> Any:
    """Starting threads would take as long as a small fit. A forked process needs its own."""
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(workers, __name__, serial_blas.in_worker)


def stack_blocks(
    work: Callable[[slice], NDArray[Scalar]], n_rows: int, row_values: int, min_rows: int = 1
) -> NDArray[Scalar]:
    """The blocks' results, one under the other."""
    stacked, lock = list[NDArray[Scalar]](), threading.Lock()

    @wraps(work)
    def fill(rows: slice) -> None:
        part = work(rows)
        with lock:
            if not stacked:
                stacked.append(np.empty((n_rows, *part.shape[1:]), part.dtype))
        stacked[0][rows] = part

    list(in_blocks(fill, n_rows, row_values, min_rows))
    return stacked.pop()


def sum_blocks(
    work: Callable[[slice], Array], n_rows: int, row_values: int, min_rows: int = 1
) -> Array:
    """The sum of the blocks' results."""
    return reduce(np.ndarray.__iadd__, in_blocks(work, n_rows, row_values, min_rows))
