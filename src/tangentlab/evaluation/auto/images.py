"""What `auto` tries on images."""

from tangentlab.catalogue.steps import FACES
from tangentlab.catalogue.values import Settings
from tangentlab.data.kinds.images import DEFAULT_PIXELS, Images
from tangentlab.evaluation.auto import KERNEL_SAMPLES, SCATTER_SIDE, Contenders, by_likeness
from tangentlab.fitting import Shape
from tangentlab.prepare.recipe import Recipe

PIXELS = 40 * 40
SURFACE_PIXELS = 200 * 200
AUGMENTED = 3000  # images; a larger data set gets no copies
FEW_PER_CLASS = 20  # past this, copies add time and no accuracy
OUTLINES: list[Settings] = [
    {"features": "texture", "augment": "both"},
    {"features": "texture", "augment": "shift"},
    {"illumination": "tan_triggs", "features": "gradients"},
    {"features": "texture"},
    {"augment": "both"},
    {"illumination": "equalize"},
    {},
]


def outlines(kind: Images, n_samples: int) -> list[Settings]:
    affordable = (each for each in OUTLINES if "augment" not in each or n_samples <= AUGMENTED)
    found = [{"size": kind.at_most(PIXELS)} | each for each in affordable]
    detailed = kind.at_most(SURFACE_PIXELS if n_samples <= AUGMENTED else DEFAULT_PIXELS)
    mixed, colour = [{"features": "mixed"}], [{"features": "colour", "size": kind.at_most(PIXELS)}]
    surface = [{"features": "lbp", "size": detailed}]
    if kind.face or kind.aligned:
        return found + mixed * kind.colour
    if kind.colour:
        return mixed + found + surface + colour
    return found + surface * (kind.n_values > DEFAULT_PIXELS)


def contenders(recipe: Recipe, shape: Shape) -> Contenders:
    if recipe.n_copies and min(shape.class_sizes) // (1 + recipe.n_copies) > FEW_PER_CLASS:
        return
    if recipe["network"] == FACES:  # it was trained so that distance tells people apart
        yield from by_likeness(shape)
    elif recipe["features"] == "network":
        yield from _on_scenes(shape)
        return
    if shape.rank <= SCATTER_SIDE:
        yield "shrinkage_lda", {"shrinkage": [0.3, 0.1]}
    if recipe.n_copies:
        return
    if shape.rank <= SCATTER_SIDE:
        yield "dlltsa", {"ridge": [0.3]}
    if shape.n_samples <= KERNEL_SAMPLES:
        yield "kernel_ridge", {"gamma": [1.0, 0.25], "ridge": [0.01]}
    if recipe.image and recipe["illumination"] == "none":
        yield from by_likeness(shape)


def _on_scenes(shape: Shape) -> Contenders:
    """A network has already evened out what varies within a class, so little is left to cancel."""
    if shape.n_samples <= KERNEL_SAMPLES:
        yield "kernel_ridge", {"gamma": [1.0], "ridge": [0.01]}
    if shape.rank <= SCATTER_SIDE:
        yield "shrinkage_lda", {"shrinkage": [0.7, 0.3]}
