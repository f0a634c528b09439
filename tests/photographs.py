"""Generated photographs, and models of them."""

import numpy as np
from helpers import missing
from PIL import Image

from tangentlab.data.dataset import encode
from tangentlab.fitting import Training, learn
from tangentlab.methods.subspace import baseline
from tangentlab.model.trained import Model
from tangentlab.prepare.choices import recipes
from tangentlab.weights import is_installed

# All three have one grey level, so that only colour tells them apart.
TINTS = {"blue": (100, 100, 188), "green": (100, 117, 100), "red": (133, 100, 100)}


def tinted(name, seed, shape=(24, 32)):
    shades = np.random.default_rng(seed).integers(-40, 40, (*shape, 1))
    return (shades + TINTS[name]).astype(np.uint8)


def write_tinted(folder, size=4, shape=(24, 32)):
    for number, name in enumerate(TINTS):
        (folder / name).mkdir(parents=True)
        for each in range(size):
            image = tinted(name, 100 * number + each, shape)
            Image.fromarray(image).save(folder / name / f"{each}.png")
    return folder


def nearest_neighbour(dataset, **preprocess):
    (recipe,) = recipes(dataset.kind, {key: [value] for key, value in preprocess.items()})
    rows, (classes, labels) = recipe.apply(dataset.samples), encode(dataset.index.labels)
    settings = {"metric": "euclidean"}
    recogniser = learn(baseline, Training(rows, labels), settings)
    return Model("baseline", settings, classes, recipe, rows.shape[1], recogniser)


def needs(extra):
    """`make test` leaves the tests of the extras out. `make test-all` installs them."""
    if not is_installed(extra):
        missing(f"the extra {extra} is not installed; run make test-all")
