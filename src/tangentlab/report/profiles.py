"""Each class's mean spectrum, and where along the axis the classes differ."""

from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from tangentlab.data.kinds.signals import Signals
from tangentlab.data.kinds.spectra import Spectra
from tangentlab.numerics import Array, Ints, members_of
from tangentlab.prepare.signals import log_power
from tangentlab.prepare.spectra import snv
from tangentlab.report.content import ExperimentResults
from tangentlab.report.findings import spread
from tangentlab.report.style import CLASS_COLOURS, INK, canvas, legend

PER_CLASS, PEAKS = 100, 3
PEAKS_APART = 0.1  # of the axis
DECIBELS = 10 / np.log(10)


@dataclass(frozen=True)
class Profiles:
    """Some samples of each class as curves over `axis`: (n_samples, n_points).

    compared: the same without what a gain or a baseline adds. labels: numbers in `classes`.
    """

    axis: Array
    curves: Array
    compared: Array
    labels: Ints
    classes: list[str]
    across: str
    up: str

    @classmethod
    def of(cls, experiment: ExperimentResults) -> "Profiles | None":
        kind = experiment.datasets[0].kind
        if not (isinstance(kind, Signals | Spectra) and experiment.labelled):
            return None
        classes = [rows for rows in members_of(experiment.labels + 1)[1:] if len(rows)]
        names = [experiment.classes[experiment.labels[rows[0]]] for rows in classes]
        classes = [spread(rows, PER_CLASS) for rows in classes]
        labels = np.repeat(np.arange(len(classes)), list(map(len, classes)))
        samples = np.array(experiment.read(np.concatenate(classes)))
        if isinstance(kind, Spectra):
            axis = np.array(kind.axis or range(1, kind.n_points + 1))
            across = "wavelength or wavenumber" if kind.axis else "point"
            return cls(axis, samples, snv(samples), labels, names, across, "mean value")
        levels = DECIBELS * log_power(samples)
        relative = levels - levels.mean(axis=2, keepdims=True)
        channel = int(
            np.argmax([explained(each, labels).max() for each in relative.swapaxes(0, 1)])
        )
        axis = np.linspace(0, (kind.rate or 1) / 2, levels.shape[2])
        across = "frequency (Hz)" if kind.rate else "frequency (cycles per point)"
        up = "mean power (dB)" + (f", channel {channel + 1}" if kind.channels > 1 else "")
        curves = levels[:, channel] - DECIBELS * np.log(kind.rate or 1)
        return cls(axis, curves, relative[:, channel], labels, names, across, up)


def explained(curves: Array, labels: Ints) -> Array:
    """At each point, the share of the variance that lies between the classes."""
    centred = curves - curves.mean(axis=0)
    between = sum(len(rows) * centred[rows].mean(axis=0) ** 2 for rows in members_of(labels))
    total = np.square(centred).sum(axis=0)
    return between / np.where(total > 0, total, np.inf)


def peaks(axis: Array, values: Array) -> list[int]:
    """The highest points that lie well apart, and reach half of the very highest."""
    found, left = list[int](), values.copy()
    while len(found) < PEAKS and left.max() > values.max() / 2:
        found.append(int(left.argmax()))
        left[np.abs(axis - axis[found[-1]]) <= PEAKS_APART * np.ptp(axis)] = 0
    return found


def _plot(profiles: Profiles, up: str) -> tuple[Figure, Axes]:
    figure, axes = canvas(3.0, xlabel=profiles.across, ylabel=up)
    axes.set_xlim(profiles.axis[0], profiles.axis[-1])
    axes.grid(axis="y")
    return figure, axes


def class_means(profiles: Profiles) -> Figure:
    figure, axes = _plot(profiles, profiles.up)
    lines = {}
    for number, rows in enumerate(members_of(profiles.labels)):
        mean = profiles.curves[rows].mean(axis=0)
        if number < len(CLASS_COLOURS):
            name, colour = profiles.classes[number], CLASS_COLOURS[number]
            (lines[name],) = axes.plot(profiles.axis, mean, color=colour, linewidth=1)
        else:
            axes.plot(profiles.axis, mean, color="#bbbbbb", linewidth=0.7, zorder=1)
    legend(figure, lines)
    return figure


def differences(profiles: Profiles) -> Figure:
    figure, axes = _plot(profiles, "variance between classes (%)")
    axis, shares = profiles.axis, 100 * explained(profiles.compared, profiles.labels)
    axes.fill_between(axis, shares, color=CLASS_COLOURS[0], alpha=0.2, linewidth=0)
    axes.plot(axis, shares, color=CLASS_COLOURS[0], linewidth=1)
    for at in peaks(axis, shares):
        axes.plot(axis[at], shares[at], "o", color=INK, markersize=3, clip_on=False)
        text = f"{float(f'{axis[at]:.4g}'):g}"
        axes.annotate(text, (axis[at], shares[at]), (0, 4), textcoords="offset points", ha="center")
    axes.set(ylim=(0, 110), yticks=range(0, 101, 20))
    return figure
