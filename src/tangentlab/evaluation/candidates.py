"""From a `methods` entry to the candidates that compete within it."""

import math
from ast import literal_eval
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from types import ModuleType
from typing import Protocol

from tangentlab.catalogue.methods import METHODS, SEMI
from tangentlab.catalogue.specs import MethodSpec
from tangentlab.catalogue.steps import KEYS
from tangentlab.catalogue.values import MAX_CANDIDATES, Grid, Settings
from tangentlab.config.section import as_written
from tangentlab.data.kinds import Kind
from tangentlab.errors import InputError
from tangentlab.fitting import Shape, feasible
from tangentlab.fitting.grids import grid_of
from tangentlab.prepare.choices import recipes
from tangentlab.prepare.recipe import Recipe


class Lineup(Protocol):
    """What an entry tries, the most preferred first."""

    def outlines(self, kind: Kind, n_samples: int) -> list[Settings]:
        """Keys of `preprocess`. The kind's defaults fill them in, and the user's keys overrule."""

    def contenders(self, recipe: Recipe, shape: Shape) -> Iterable[tuple[str, Grid]]:
        """The methods to try under a recipe, each with the values given for its settings."""


@dataclass(frozen=True)
class OneMethod:
    method: str
    grid: Grid

    def outlines(self, kind: Kind, n_samples: int) -> list[Settings]:
        return [{}]

    def contenders(self, recipe: Recipe, shape: Shape) -> Iterable[tuple[str, Grid]]:
        return [(self.method, self.grid)]


def lineup_of(method: str, grid: Grid, kind: Kind) -> Lineup:
    spec = METHODS[method]
    return spec.load().lineup(kind) if spec.chooses else OneMethod(method, grid)


def recipes_of(method: str | None, kind: Kind, given: Grid, n_samples: int) -> list[Recipe]:
    """method: one that has recipes of its own, if any."""
    outlines = lineup_of(method, {}, kind).outlines(kind, n_samples) if method else [{}]
    return recipes(kind, given, outlines)


@dataclass(frozen=True)
class Candidate:
    """recipe: its number. params: the choice as users read it.

    preference: where methods compete, the place of this one and its recipe in the lineup.
    """

    recipe: int
    method: str
    settings: Settings
    params: Settings
    preference: int = 0

    @property
    def spec(self) -> MethodSpec:
        return METHODS[self.method]

    @property
    def module(self) -> ModuleType:
        return self.spec.load()

    @property
    def complexity(self) -> tuple[float, ...]:
        """Of candidates that score alike, the one that is smallest in this wins."""
        names = ("n_components", "pca", "degree", "n_neighbors", "reconstruct_training")
        sizes = (self.settings.get(name, 0) for name in names)
        return self.recipe, *(math.inf if size in (None, "auto") else size for size in sizes)


@dataclass(frozen=True)
class Search:
    """The default candidate comes first. left_out: how many grid points fell to each reason."""

    candidates: list[Candidate]
    left_out: dict[str, int]


def search_of(
    method: str, grid: Grid, recipes: Sequence[Recipe], shapes: Sequence[Shape]
) -> Search:
    """Every grid point that can exist, under every recipe. One shape for each recipe."""
    chooses, lineup = METHODS[method].chooses, lineup_of(method, grid, recipes[0].kind)
    if chooses and not shapes[0].class_sizes:
        raise InputError(f"{method} needs labels, and the data has none. Give labels.")
    contenders = [
        (number, name, given)
        for number, recipe in enumerate(recipes)
        for name, given in lineup.contenders(recipe, shapes[number].labelled)
    ]
    if chooses and shapes[0].n_unlabelled:
        # A sample's neighbours would be its own augmented copies.
        plain = [number for number, recipe in enumerate(recipes) if not recipe.n_copies]
        contenders += [(number, SEMI, {}) for number in plain or [0]]
    candidates, reasons = list[Candidate](), Counter[str]()
    for place, (number, name, given) in enumerate(contenders):
        shape = shapes[number] if METHODS[name].unlabelled else shapes[number].labelled
        kept, left_out = _points(METHODS[name].load(), shape, given, len(recipes))
        reasons.update(left_out)
        shown = _differences(recipes[number], recipes) | ({"method": name} if chooses else {})
        candidates += [
            Candidate(number, name, p, shown | _readable(p), place * chooses) for p in kept
        ]
    if not candidates:
        raise InputError(next(iter(reasons), "no method suits this preprocessing. Use less of it."))
    return Search(candidates, dict(reasons))


def _points(
    method: ModuleType, shape: Shape, given: Grid, n_recipes: int
) -> tuple[list[Settings], list[str]]:
    size = n_recipes * math.prod(map(len, grid_of(method, shape, given).values()))
    if size > MAX_CANDIDATES:
        raise InputError(
            f"the grid has {size:,} points, and the limit is {MAX_CANDIDATES:,}. Shorten its lists."
        )
    try:
        return feasible(method, shape, given)
    except InputError as error:
        return [], [str(error)]


def _readable(settings: Settings) -> Settings:
    """A borrowed estimator's parameters travel as one piece of text."""
    return settings | ({"params": literal_eval(settings["params"])} if "params" in settings else {})


def _differences(recipe: Recipe, recipes: Sequence[Recipe]) -> Settings:
    differing = (key for key in KEYS if any(other[key] != recipe[key] for other in recipes))
    return {key: as_written(recipe[key]) for key in differing}
