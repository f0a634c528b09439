"""Rows of images: samples, basis images, reconstructions and the samples that were missed."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, cast

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray
from PIL import Image

from tangentlab.catalogue.steps import KEYS
from tangentlab.data.kinds.images import Images
from tangentlab.evaluation.results import Result
from tangentlab.fitting import Recogniser, Training, learn
from tangentlab.methods.reconstruction import ndane
from tangentlab.numerics import Array, Ints
from tangentlab.prepare.scaling import Standardise
from tangentlab.report.content import ExperimentResults
from tangentlab.report.findings import spread
from tangentlab.report.mistakes import misses
from tangentlab.report.style import label

ROW, TILE_PIXELS = 8, 96
REFITTED_CLASSES, REFITTED_SAMPLES = 4, 200


@dataclass(frozen=True)
class Strip:
    title: str
    tiles: list[Image.Image]
    captions: Sequence[str] = ()


Sheet = list[Strip]


def _tiles(images: Sequence[NDArray[Any]] | Array) -> list[Image.Image]:
    """Each image small, and stretched from black to white."""
    tiles = []
    for image in images:
        shown = image[..., 1:] if image.ndim == 3 else image
        values = shown.astype(float) - shown.min()
        tile = Image.fromarray((255 * values / (values.max() or 1)).round().astype(np.uint8))
        tile.thumbnail((TILE_PIXELS, TILE_PIXELS))
        tiles.append(tile)
    return tiles


def samples(experiment: ExperimentResults) -> Sheet:
    kind = experiment.datasets[0].kind
    crops = ", cropped to the face" if isinstance(kind, Images) and kind.face else ""
    if not experiment.labelled:
        rows = spread(np.arange(len(experiment.index)), ROW)
        return [Strip(f"Samples{crops}", _tiles(experiment.read(rows)))]
    own = spread(np.flatnonzero(experiment.labels == 0), ROW)
    firsts = np.unique(experiment.labels, return_index=True)[1][-len(experiment.classes) :][:ROW]
    return [
        Strip(f"Class {experiment.classes[0]}{crops}", _tiles(experiment.read(own))),
        Strip("One of each class", _tiles(experiment.read(firsts)), experiment.classes[:ROW]),
    ]


def bases(experiment: ExperimentResults) -> Sheet:
    found = ((result.name, experiment.trained[result.name].basis) for result in experiment.ranked)
    return [Strip(name, _tiles(basis)) for name, basis in found if basis is not None]


def missed(experiment: ExperimentResults) -> Sheet:
    if not experiment.labelled or not (worst := misses(experiment, experiment.ranked[0], ROW)):
        return []
    names, labels = experiment.classes, experiment.labels
    captions = [f"{names[labels[miss.row]]} → {names[miss.taken_for]}" for miss in worst]
    tiles = _tiles(experiment.read([miss.row for miss in worst]))
    return [Strip(experiment.ranked[0].name, tiles, captions)]


def proposed(experiment: ExperimentResults) -> Sheet:
    if not (found := experiment.proposals):
        return []
    return [Strip("Least sure", _tiles(experiment.read(found.rows[:ROW])), found.classes[:ROW])]


def reconstructions(experiment: ExperimentResults, result: Result) -> Sheet:
    """NDANE's Figs. 5 and 6.

    The saved model has seen every sample, and would hand each one back. So a few classes of the
    first split are fitted again, on its training part alone.
    """
    trained, split, labels = (
        experiment.trained[result.name],
        experiment.splits[0],
        experiment.labels,
    )
    if result.method != "ndane" or not trained.recipe or not (image := trained.recipe.image):
        return []
    classes = np.intersect1d(labels[split.train], labels[split.test])[:REFITTED_CLASSES]
    if not len(classes):
        return []

    def of_classes(rows: Ints, most: int) -> Ints:
        return np.concatenate([spread(rows[labels[rows] == each], most) for each in classes])

    train = of_classes(split.train, REFITTED_SAMPLES)
    new = of_classes(split.test, ROW // len(classes))
    known, unseen = (trained.recipe.apply(experiment.read(rows)) for rows in (train, new))
    steps, known = trained.recipe.fit(known)
    if not all(isinstance(step, Standardise) for step in steps):
        return []  # no way leads back to pixels
    settings = {name: value for name, value in trained.params.items() if name not in KEYS}
    training = Training(known, np.searchsorted(classes, labels[train]), image)
    manifolds = learn(ndane, training, settings).classifier
    assert isinstance(manifolds, ndane.Manifolds)

    def strip(title: str, pixels: Array) -> Strip:
        for step in reversed(cast(list[Standardise], steps)):
            pixels = pixels * step.scale + step.mean
        return Strip(title, _tiles(pixels.reshape(-1, *image)))

    unseen = Recogniser().after(*steps).transform(unseen)
    sheet = [
        strip("New images", unseen),
        strip("Each rebuilt from training images", manifolds.reconstruct(unseen)),
    ]
    pool, groups, polynomial = manifolds.samples, manifolds.labels, manifolds.polynomial
    shown = spread(np.flatnonzero(np.bincount(groups)[groups] > 1), ROW)
    if not (len(shown) and polynomial.degree):
        return sheet
    rebuilt = np.empty_like(pool[shown])
    for at, row in enumerate(shown):
        others = np.setdiff1d(np.flatnonzero(groups == groups[row]), row)
        own = ndane.Manifolds(pool[others], 0 * others, manifolds.n_neighbors, polynomial)
        rebuilt[at] = own.reconstruct(pool[[row]])[0]
    return [
        strip("Training images", pool[shown]),
        strip("Each rebuilt from its neighbours", rebuilt),
        *sheet,
    ]


def as_figure(sheet: Sheet) -> Figure:
    """For print. A tile takes a square of one unit, with room for text above and below."""
    step, width = 1.5, max(3, *(len(strip.tiles) for strip in sheet))
    figure = Figure(figsize=(0.8 * width, 0.8 * step * len(sheet)))
    axes = figure.add_axes((0, 0, 1, 1))
    axes.set_axis_off()
    for row, strip in enumerate(sheet):
        middle = step * row + 0.8
        axes.text(0.03, middle - 0.54, strip.title, size=9)
        for column, tile in enumerate(strip.tiles):
            x, y = 0.47 * np.array(tile.size) / max(tile.size)
            extent = column + 0.5 - x, column + 0.5 + x, middle + y, middle - y
            axes.imshow(tile, "gray", vmin=0, vmax=255, extent=extent, interpolation="none")
        for column, caption in enumerate(strip.captions):
            size = min(7, 90 / max(1, len(label(caption))))
            axes.text(column + 0.5, middle + 0.52, label(caption), size=size, ha="center", va="top")
    axes.set(xlim=(0, width), ylim=(step * len(sheet), 0))
    return figure
