"""Samples as points: the data where it has three features, and each method's embedding."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from tangentlab.evaluation.results import Result
from tangentlab.numerics import Ints
from tangentlab.report.content import ExperimentResults
from tangentlab.report.style import CLASS_COLOURS, MUTED, canvas, label, legend

MOST_POINTS = 2000
SIDE = 3.0
POINTS = {"s": 7, "linewidths": 0, "rasterized": True}


def _some(rows: Ints) -> Ints:
    """In random order, so that no class covers the others."""
    return np.random.default_rng(0).permutation(rows)[:MOST_POINTS]


def _colours(experiment: ExperimentResults, rows: Ints) -> dict[str, object]:
    if experiment.labelled:
        palette = np.array([*CLASS_COLOURS, "#d5d9de"])  # the last is also that of the label −1
        return {"c": palette[np.minimum(experiment.labels[rows], len(CLASS_COLOURS))].tolist()}
    if "colour" in experiment.index.extra:
        return {"c": np.array(experiment.index.extra["colour"])[rows], "cmap": "viridis"}
    return {"color": MUTED}


def data(experiment: ExperimentResults) -> Figure | None:
    source = experiment.datasets[0]
    if experiment.read([0])[0].shape != (3,) or not source.settings.show_samples:
        return None
    rows = _some(np.arange(len(source.index)))
    figure, axes = canvas(SIDE, SIDE, projection="3d", elev=12, azim=-72)
    axes.scatter(*np.array(experiment.read(rows)).T, **POINTS | _colours(experiment, rows))  # type: ignore[arg-type]
    axes.set(xticks=[], yticks=[], zticks=[])
    axes.set_title(label(source.name), loc="left")
    return figure


def embedding(experiment: ExperimentResults, result: Result) -> Figure | None:
    """Of a separate test set where there is one, since the model has never seen that."""
    plane = experiment.trained[result.name].plane
    if plane is None:
        return None
    rows = _some(experiment.tested if len(experiment.datasets) > 1 else np.arange(len(plane)))
    flat = plane.shape[1] == 1
    points = np.column_stack([plane[rows], rows]) if flat else plane[rows]
    figure, axes = canvas(SIDE, SIDE, xticks=[], yticks=[])
    axes.set(xlabel="coordinate 1", ylabel="sample number" if flat else "coordinate 2")
    axes.set_title(label(result.name), loc="left")
    axes.scatter(*points.T, **POINTS | _colours(experiment, rows))  # type: ignore[arg-type]
    colours = dict(zip(experiment.classes, CLASS_COLOURS, strict=False))
    if 0 < len(experiment.classes) <= len(CLASS_COLOURS):
        dots = {name: Line2D([], [], color=c, marker="o", ls="") for name, c in colours.items()}
        legend(figure, dots)
        return figure
    for number, (name, colour) in enumerate(colours.items()):
        if len(members := points[experiment.labels[rows] == number]):
            box = {"boxstyle": "round,pad=0.2", "fc": "white", "ec": colour, "alpha": 0.9}
            x, y = np.median(members, axis=0)
            axes.text(
                x, y, label(name), ha="center", va="center", size=8, bbox=box, in_layout=False
            )
    return figure
