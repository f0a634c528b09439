"""Charts of scores. Each function gives None where the experiment has nothing for it to show."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from tangentlab.evaluation.results import Result
from tangentlab.report import findings, mistakes
from tangentlab.report.content import ExperimentResults
from tangentlab.report.style import INK, MUTED, Looks, canvas, label, legend

MOST_RANKS, MOST_SPLITS, MOST_CLASSES, MOST_TICKS = 10, 40, 20, 10
ERRORS = LinearSegmentedColormap.from_list("errors", ["#e4ebf2", "#12304f"])


def _rows(names: Sequence[str], step: float, measure: str) -> tuple[Figure, Axes]:
    figure, axes = canvas(max(2.6, 0.7 + step * len(names)))
    axes.set_yticks(range(len(names)), [label(name) for name in names], color=INK)
    axes.set(ylim=(len(names) - 0.5, -0.5), xlabel=measure)
    axes.tick_params(axis="y", length=0)
    axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axes.grid(axis="x")
    return figure, axes


def _curves(x: str, y: str) -> tuple[Figure, Axes]:
    figure, axes = canvas(3.0, xlabel=x, ylabel=y)
    axes.xaxis.set_major_locator(MaxNLocator(7, integer=True, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    axes.grid(axis="y")
    return figure, axes


def scores(experiment: ExperimentResults, looks: Looks) -> Figure:
    names = [result.name for result in experiment.ranked]
    figure, axes = _rows(names, 0.3, f"validated {experiment.leading_measure}")
    figure.set_figheight(max(3.2, figure.get_figheight()))
    for row, result in enumerate(experiment.ranked):
        values = experiment.scale * experiment.leading(result).scores[:, 0]
        if len(values) > 1:
            heights = row + np.linspace(-0.16, 0.16, len(values))
            axes.plot(values, heights, ".", color=looks(result)["color"], alpha=0.35, mew=0, ms=8)
        axes.plot(values.mean(), row, **looks(result, markersize=9, markeredgewidth=1.5))
    return figure


def beside_published(experiment: ExperimentResults, looks: Looks) -> Figure | None:
    if not (experiment.published and experiment.labelled):
        return None
    figure, axes = _rows([result.name for result in experiment.ranked], 0.46, experiment.measure)
    for row, result in enumerate(experiment.ranked):
        best, paper = result.best_on_test, experiment.published.get(result.name)
        values = (
            result.validated.mean,
            best.mean if best else None,
            paper.accuracy if paper else None,
        )
        bars = zip(values, _bar_looks(looks(result)["color"]).values(), strict=True)
        for place, (value, look) in enumerate(bars, -1):
            if value is not None:
                axes.barh(row + 0.28 * place, value, 0.25, **look)
                axes.text(value + 1, row + 0.28 * place, f"{value:.1f}", va="center", size=8)
    axes.set(xlim=(0, 112), xticks=range(0, 101, 20))
    legend(figure, {name: Patch(**look) for name, look in _bar_looks(MUTED).items()})
    return figure


def _bar_looks(colour: str) -> dict[str, dict[str, Any]]:
    return {
        "validated": {"facecolor": colour},
        "best on test": {"facecolor": colour, "alpha": 0.4},
        "published": {"facecolor": "white", "edgecolor": INK, "linewidth": 0.7},
    }


def by_split(experiment: ExperimentResults, looks: Looks) -> Figure | None:
    if not experiment.settings.split.classes_per_split:
        return None
    figure, axes = _curves("split (a subset of the classes)", f"validated {experiment.measure}")
    width, handles = 0.8 / len(experiment.results), {}
    for place, result in enumerate(experiment.results):
        values, look = experiment.scale * result.validated.scores[:MOST_SPLITS, 0], looks(result)
        centres = np.arange(len(values)) + 0.6 + (place + 0.5) * width
        hatch = {"-": "", "--": "////", ":": "....", "-.": "xxxx"}[look["linestyle"]]
        handles[result.name] = axes.bar(
            centres, values, width, color=look["color"], hatch=hatch, edgecolor="white", lw=0.3
        )
    axes.xaxis.set_major_locator(MaxNLocator(12, integer=True))
    axes.set_xlim(0.4, len(values) + 0.6)
    legend(figure, handles)
    return figure


def by_dimension(experiment: ExperimentResults, looks: Looks) -> Figure | None:
    curves = {result.name: findings.score_by_dimension(result) for result in experiment.results}
    if max(map(len, curves.values())) < 2:
        return None
    figure, axes = _curves("dimension d", f"{experiment.measure}, best on test")
    handles = {}
    for result in experiment.ranked:
        if curve := curves[result.name]:
            values = experiment.scale * np.array([*curve.values()])
            look = looks(result, markevery=max(1, len(curve) // 12))
            (handles[result.name],) = axes.plot([*curve], values, **look)
        elif best := result.best_on_test:
            level = experiment.scale * best.mean
            handles[result.name] = axes.axhline(level, **looks(result, linewidth=1, markevery=[1]))
            handles[result.name].set_clip_on(False)
    legend(figure, handles)
    return figure


def best_k(experiment: ExperimentResults, looks: Looks) -> Figure | None:
    curves = [(result, curve) for result in experiment.ranked if (curve := findings.best_k(result))]
    if not curves:
        return None
    figure, axes = _curves("dimension d", "neighbours k, best on test")
    axes.yaxis.set_major_locator(MaxNLocator(6, integer=True))
    legend(figure, {r.name: axes.plot([*c], [*c.values()], **looks(r))[0] for r, c in curves})
    return figure


def heat_map(experiment: ExperimentResults, result: Result) -> Figure | None:
    if (found := findings.score_by_k_and_d(result)) is None:
        return None
    ks, ds, values = found[0], found[1], experiment.scale * found[2]
    figure, axes = canvas(3.0, xlabel="dimension d", ylabel="neighbours k")
    axes.set_title(label(result.name), loc="left")
    cells = axes.pcolormesh(np.arange(len(ds)), np.arange(len(ks)), values, cmap="cividis")
    for axis, ticks in (axes.xaxis, ds), (axes.yaxis, ks):
        step = math.ceil(len(ticks) / MOST_TICKS)
        axis.set_ticks(range(0, len(ticks), step), [str(tick) for tick in ticks[::step]])
    row, column = np.unravel_index(np.nanargmax(values), values.shape)
    axes.plot(column, row, "o", color="white", markeredgecolor=INK, markersize=7)
    _colour_bar(axes, cells, f"{experiment.measure}, best on test")
    return figure


def _colour_bar(axes: Axes, cells: Any, meaning: str, integer: bool = False) -> None:
    place = axes.inset_axes((1.03, 0, 0.04, 1))
    bar = axes.figure.colorbar(cells, place, label=meaning, ticks=MaxNLocator(4, integer=integer))
    bar.ax.spines["outline"].set_visible(False)


def by_rank(experiment: ExperimentResults, looks: Looks) -> Figure | None:
    ranks = range(1, mistakes.deepest_rank(experiment, MOST_RANKS) + 1)
    if len(ranks) < 2:
        return None
    figure, axes = _curves("rank k", "validated rank-k accuracy (%)")
    handles = {
        r.name: axes.plot(ranks, [mistakes.rank_accuracy(r, k) for k in ranks], **looks(r))[0]
        for r in experiment.ranked
    }
    axes.set_xticks(ranks)
    legend(figure, handles)
    return figure


def open_set(experiment: ExperimentResults, looks: Looks) -> Figure | None:
    curves = [
        (result, found) for result in experiment.ranked if (found := mistakes.open_set(result))
    ]
    if not (curves and experiment.settings.open_set):
        return None
    figure, axes = _curves("false-accept rate (%)", "correct and accepted (%)")
    handles = {}
    for result, found in curves:
        look = looks(result, markevery=[], drawstyle="steps-post")
        (handles[result.name],) = axes.plot(found.false_accepts, found.correct_accepts, **look)
        axes.plot(found.false_accept, found.correct_accept, **looks(result, markersize=8))
    asked = 100 * experiment.settings.open_set.false_accept_rate
    axes.axvline(asked, color=MUTED, linewidth=1, linestyle=":")
    root = (lambda x: np.sign(x) * np.abs(x) ** 0.5, lambda x: x * np.abs(x))
    axes.set_xscale("function", functions=root)
    axes.set(xlim=(0, 100), xticks=[0, 1, 5, 10, 25, 50, 100])
    legend(figure, handles)
    return figure


def recall(experiment: ExperimentResults, looks: Looks) -> Figure:
    shown = mistakes.hardest_classes(experiment)[:MOST_CLASSES]
    figure, axes = _rows([experiment.classes[each] for each in shown], 0.19, "recall (%)")
    handles = {}
    for place, result in enumerate(experiment.ranked):
        look = looks(result, linestyle="", zorder=3 - place / len(experiment.ranked))
        values = mistakes.recall(experiment, result)[shown]
        (handles[result.name],) = axes.plot(values, range(len(shown)), **look)
    axes.grid(axis="y")
    legend(figure, handles)
    return figure


def confusion(experiment: ExperimentResults) -> Figure | None:
    """The leading method's errors, among the classes that are confused most."""
    counts = mistakes.confusions(experiment, experiment.ranked[0])
    if not counts:
        return None
    involved = dict.fromkeys(each for pair, _ in counts.most_common() for each in pair)
    shown = sorted([*involved][:MOST_CLASSES])
    table = np.array([[counts[true, given] or np.nan for given in shown] for true in shown])
    figure, axes = canvas(
        max(3.0, 1.1 + 0.19 * len(shown)), xlabel="taken for", ylabel="true class"
    )
    places, names = np.arange(len(shown)), [label(experiment.classes[each]) for each in shown]
    cells = axes.pcolormesh(places, places, table, cmap=ERRORS, vmin=0)
    axes.set_xticks(places, names, rotation=90 if sum(map(len, names)) > 24 else 0)
    axes.set_yticks(places, names)
    axes.invert_yaxis()
    _colour_bar(axes, cells, "errors in all splits", integer=True)
    return figure
