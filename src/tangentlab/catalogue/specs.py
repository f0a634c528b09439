"""What is declared about a method, and about a step of preprocessing."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from types import ModuleType
from typing import Any

from tangentlab.catalogue.values import Check, Value


@dataclass(frozen=True)
class MethodSpec:
    """The configuration's keys, the estimator's checks and the plan's jobs all follow from this.

    module: within the package, as `tangentlab.methods` describes it.
    estimator: the name of its scikit-learn class.
    stages: which of `pca` and `graph` it draws on.
    unlabelled: whether it learns from samples without a label too. The others never see them.
    sparse: whether its own grid, not `graph_grid`, gives the defaults for its graph.
    dense: whether it holds a matrix over all pairs of samples.
    kept: whether what it learns can be written to a file.
    chooses: whether its module gives a `Lineup` of recipes and other methods, in place of a fit.
    """

    name: str
    module: str
    settings: Mapping[str, Check] = field(default_factory=dict)
    estimator: str | None = None
    projects: bool = False
    stages: tuple[str, ...] = ()
    unlabelled: bool = False
    sparse: bool = False
    dense: bool = False
    kept: bool = True
    chooses: bool = False

    def load(self) -> ModuleType:
        return import_module(f"tangentlab.{self.module}")


@dataclass(frozen=True)
class StepSpec:
    """What `key: value` under `preprocess` does.

    value: a word, or the check of a value that is then the function's second argument.
    function: within the package. It maps a batch of samples to the same samples, changed.
    kinds: the kinds of data that it suits; with none, it suits all.
    learns: the function takes a fold's training rows instead, and gives an `Embedding`.
    sees_kind: the kind of data is the second argument of a function that learns.
    copies: the function gives a list of further training batches instead.
    describes: whether what it gives are features, and no longer images.
    in_colour: it and the steps before it get three planes for each image: red, green and blue.
    on_reading: it has no function, since the reader does it while it has the whole image.
    """

    key: str
    value: str | Check
    function: str
    kinds: tuple[str, ...] = ()
    learns: bool = False
    sees_kind: bool = False
    copies: bool = False
    describes: bool = False
    in_colour: bool = False
    on_reading: bool = False

    @property
    def name(self) -> str:
        return f"{self.key}={self.value}" if isinstance(self.value, str) else self.key

    @property
    def module(self) -> str:
        return self.function.rpartition(".")[0]

    def load(self, value: Value) -> Callable[..., Any]:
        module, _, name = f"tangentlab.{self.function}".rpartition(".")
        function = getattr(import_module(module), name)
        if isinstance(self.value, str):
            return function
        return lambda batch, *more: function(batch, value, *more)
