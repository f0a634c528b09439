"""From the values given under `preprocess` to the recipes that compete."""

from collections.abc import Iterator, Sequence
from itertools import product

from tangentlab.catalogue.steps import KEYS, no_step
from tangentlab.catalogue.values import Grid, Settings, Value
from tangentlab.data.kinds import Kind
from tangentlab.data.kinds.images import Images
from tangentlab.errors import InputError
from tangentlab.prepare.recipe import WEIGHTS, Recipe

WITHOUT_NETWORK = ("size", "illumination", "augment", "features")


def recipes(kind: Kind, given: Grid, outlines: Sequence[Settings] = ({},)) -> list[Recipe]:
    """Every combination of the given values, over each outline, over the kind's defaults."""
    found: dict[tuple[Value, ...], Recipe] = {}
    for grid in _grids(kind, given, outlines):
        for values in product(*grid.values()):
            recipe = Recipe(kind, dict(zip(grid, values, strict=True)))
            found.setdefault(tuple(recipe[key] for key in KEYS), recipe)
    for key, value in kind.needs().items():
        if any(recipe[key] != value for recipe in found.values()):
            raise InputError(f"this table needs preprocess.{key}: {value}. Remove the key.")
    for step in (step for recipe in found.values() for step in recipe.steps):
        if step.spec.kinds and kind.name not in step.spec.kinds:
            raise InputError(
                f"preprocess.{step.key} is for {' and '.join(step.spec.kinds)}, and this data is "
                f"of the kind {kind.name!r}. Remove it, or give rows of pixels an image_shape."
            )
        if step.spec.on_reading and not (isinstance(kind, Images) and kind.face):
            raise InputError("faces are found only in image files. Give preprocess.crop: none.")
    return [_with_weights(recipe) for recipe in found.values()]


def _grids(kind: Kind, given: Grid, outlines: Sequence[Settings]) -> Iterator[Grid]:
    """A network takes the place of an empty outline, and comes before a lineup's own."""
    networks = given.get("network", ["none"])
    given = {k: v for k, v in given.items() if k != "network" and (k, v) != ("crop", ["none"])}

    def grid(outline: Settings) -> Grid:
        return {key: [value] for key, value in (kind.defaults() | outline).items()} | given

    if named := [network for network in networks if network != "none"]:
        kept = {key: values for key, values in grid({}).items() if key not in WITHOUT_NETWORK}
        yield kept | {"network": named}
    if "none" in networks or any(outlines):
        yield from map(grid, outlines)
        return
    for key in WITHOUT_NETWORK[1:]:
        if given.get(key, [no_step(key)]) != [no_step(key)]:
            raise InputError(
                f"a network takes images as they are. Remove preprocess.{key}, or give this "
                "entry network: none."
            )


def _with_weights(recipe: Recipe) -> Recipe:
    if "network" not in recipe.choices:
        return recipe
    from tangentlab.weights.networks import pin_of

    return Recipe(recipe.kind, recipe.choices | {WEIGHTS: pin_of(recipe["network"])})
