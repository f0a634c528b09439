"""Recognition by manifold learning.

The public names load on first use, so that a stage or a command imports only what it needs.
"""

from importlib import import_module
from typing import Any

from tangentlab.catalogue.methods import METHODS

__version__ = "0.2.0"
__all__ = ["load"]
__all__ += [spec.estimator for spec in METHODS.values() if spec.estimator]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'tangentlab' has no attribute {name!r}")
    home = "model.file" if name == "load" else "estimators"
    return getattr(import_module(f"tangentlab.{home}"), name)


def __dir__() -> list[str]:
    return __all__
