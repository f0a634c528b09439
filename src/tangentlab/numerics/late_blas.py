"""SciPy brings a BLAS of its own, which may load after `serial_blas` has looked for libraries."""

from contextlib import AbstractContextManager
from functools import cache
from importlib import import_module
from typing import Any

from threadpoolctl import ThreadpoolController


@cache
def _libraries() -> Any:
    import_module("scipy.linalg")
    return ThreadpoolController().select(user_api="blas")


def serial_scipy() -> AbstractContextManager[Any]:
    """Hold SciPy to one thread too, so that the number of cores leaves no trace in a result."""
    return _libraries().limit(limits=1)
