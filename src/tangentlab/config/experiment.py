"""An entry of `experiments`."""

import math
import re
from ast import literal_eval
from collections.abc import Mapping
from dataclasses import field
from itertools import product
from typing import Annotated, Any

from tangentlab.catalogue import steps
from tangentlab.catalogue.methods import METHODS
from tangentlab.catalogue.values import MAX_CANDIDATES, Grid
from tangentlab.config.section import (
    BadValue,
    Checked,
    Count,
    Section,
    Share,
    grid_of,
    known_keys,
    listed,
)
from tangentlab.config.split import SplitRule
from tangentlab.errors import InputError, unknown


def _file_name(name: str) -> str:
    if not re.fullmatch(r"[^./\\\x00-\x1f][^/\\\x00-\x1f]*", name) or len(name.encode()) > 200:
        raise InputError(
            f"{name!r} cannot name a file. Use a short name with no slash and no leading dot."
        )
    return name


def _steps(values: Any) -> Grid:
    return grid_of(known_keys(values, steps.KEYS), {key: steps.check_of(key) for key in steps.KEYS})


def _combinations(params: Any) -> list[str]:
    """Each choice of an estimator's parameters, as a Python literal, whatever they are called."""
    if not isinstance(params, Mapping):
        raise BadValue("params", "give them as keys, such as {C: [1, 10]}.")
    lists = {str(name): list(map(_number, listed(values))) for name, values in params.items()}
    if math.prod(map(len, lists.values())) > MAX_CANDIDATES:
        raise BadValue("params", f"that is over {MAX_CANDIDATES:,} choices. Shorten the lists.")
    return [repr(dict(zip(lists, values, strict=True))) for values in product(*lists.values())]


def _number(value: Any) -> Any:
    """YAML hands over 1e-3 as text."""
    written = isinstance(value, str) and re.fullmatch(r"-?\d+\.?\d*[eE][-+]?\d+", value)
    return float(value) if written else value


Name = Annotated[str, Checked(_file_name, last=True)]
Preprocess = Annotated[Grid, Checked(_steps)]


class Published(Section):
    """A paper's figure, which the report sets beside ours."""

    accuracy: float
    std: float | None = None
    dimension: Count | None = None


class Entry(Section):
    """One entry of `methods`. grid: the values given for its method's own settings."""

    method: str
    grid: Grid = field(default_factory=dict)
    preprocess: Preprocess = field(default_factory=dict)
    published: Published | None = None

    @classmethod
    def gather(cls, values: Any) -> Mapping[str, Any]:
        name = str(known_keys(values, values if isinstance(values, Mapping) else ())["method"])
        if name == "lltsa" and "supervised" in values:
            raise InputError("supervised LLTSA has settings of its own. Use the method dlltsa.")
        if name not in METHODS:
            raise InputError(
                unknown("method", name, METHODS) + " To name an entry freely, add method: NAME."
            )
        checks = METHODS[name].settings
        borrowed, common = name == "estimator", ("method", "preprocess", "published")
        known_keys(values, [*common, *checks, *["params"] * borrowed])
        grid = grid_of(values, checks)
        if borrowed and len(grid.get("estimator", ())) != 1:
            raise InputError("give one class as estimator, such as sklearn.svm.SVC.")
        if borrowed and values.get("params"):
            grid["params"] = _combinations(values["params"])
        return {key: values[key] for key in common if key in values} | {"grid": grid}

    def keys_written(self) -> dict[str, Any]:
        keys = {key: value for key, value in self.changed().items() if key != "grid"} | self.grid
        if choices := [literal_eval(text) for text in self.grid.get("params", [])]:
            keys["params"] = {
                name: list({repr(each[name]): each[name] for each in choices}.values())
                for name in choices[0]
            }
        return keys


def _named(entries: Any) -> Any:
    """An entry's name is its method, unless it says otherwise."""
    if not (isinstance(entries, Mapping) and entries):
        raise InputError("list the methods as keys, such as lltsa: {}.")
    return {
        name: {"method": "estimator" if "estimator" in (entry or {}) else name, **(entry or {})}
        if isinstance(entry, Mapping | None)
        else entry
        for name, entry in entries.items()
    }


class OpenSet(Section):
    """unknown_classes: the share of classes that each split keeps out of training altogether."""

    false_accept_rate: Share
    unknown_classes: Share = 0.25


class Experiment(Section):
    dataset: str
    description: str | None = None
    open_set: OpenSet | None = None
    preprocess: Preprocess = field(default_factory=dict)
    split: SplitRule = SplitRule(folds=5)
    methods: Annotated[dict[Name, Entry], Checked(_named)]

    @property
    def datasets(self) -> list[str]:
        """Its own, and then any that it is tested on."""
        return [name for name in (self.dataset, self.split.test) if name is not None]
