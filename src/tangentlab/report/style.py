"""How figures look: one colour and marker for each method, and names that stay text."""

import math
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import cycle
from typing import Any

from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import get_font_names

from tangentlab.evaluation.results import Result

INK, MUTED, RULE = "#1d2733", "#5b6673", "#e3e7ec"
# Okabe and Ito's colours and Paul Tol's muted ones, both made for colour-blind readers.
RESERVED = {
    "baseline": ("#777777", "s"),
    "lltsa": ("#0072b2", "o"),
    "ndane": ("#d55e00", "D"),
    "pca": ("#009e73", "^"),
    "lpp": ("#e69f00", "v"),
    "npe": ("#cc79a7", "P"),
    "ltsa": ("#56b4e9", "X"),
    "auto": ("#000000", "*"),
}
SPARE_COLOURS = ["#332288", "#882255", "#999933", "#44aa99", "#aa4499", "#117733", "#cc6677"]
SPARE_COLOURS += ["#ddcc77", "#88ccee", "#664400", "#bbbbbb", "#6699cc"]
SPARE_MARKERS = "<>phd"
LINES = ["-", "--", ":", "-."]
FILLS = ["full", "none", "left", "top", "right"]
CLASS_COLOURS = [colour for colour, _ in RESERVED.values()][1:7] + SPARE_COLOURS[:4]
# DejaVu Sans comes with matplotlib, and has no East Asian or Indic scripts.
WIDER_FONTS = ["Noto Sans CJK JP", "Noto Sans Devanagari", "Arial Unicode MS", "Microsoft YaHei"]
LABEL_LENGTH = 24

Look = dict[str, Any]


class Looks:
    """Line properties for every entry of a report. Entries of one method share its colour."""

    def __init__(self, results: Iterable[Result]) -> None:
        methods, seen = dict(RESERVED), Counter[str]()
        spare = zip(cycle(SPARE_COLOURS), cycle(SPARE_MARKERS))
        self._looks: dict[tuple[str, str], Look] = {}
        for method, name in dict.fromkeys((result.method, result.name) for result in results):
            if method not in methods:
                methods[method] = next(spare)
            self._looks[method, name] = {
                "color": methods[method][0],
                "marker": methods[method][1],
                "linestyle": LINES[seen[method] % len(LINES)],
                "fillstyle": FILLS[seen[method] % len(FILLS)],
            }
            seen[method] += 1

    def __call__(self, result: Result, **changes: Any) -> Look:
        return self._looks[result.method, result.name] | changes


def label(name: str) -> str:
    """Short enough for a figure, and free of the control characters that SVG forbids."""
    text = "".join(" " if sign < " " or sign in "\ufffe\uffff" else sign for sign in name)
    half = LABEL_LENGTH // 2
    return text if len(text) <= LABEL_LENGTH else f"{text[: half - 1]}…{text[-half:]}"


def canvas(height: float = 3.3, width: float = 4.8, **options: Any) -> tuple[Figure, Axes]:
    """One plot to a figure, so that the page can stack them on a phone."""
    figure = Figure(figsize=(width, height))
    return figure, figure.add_subplot(**options)


def legend(figure: Figure, handles: dict[str, Any]) -> None:
    """Below the plot, in a figure that grows to hold it."""
    names, room = [label(name) for name in handles], round(12 * figure.get_figwidth())
    columns = max(1, min(4, room // (max(map(len, names)) + 6)))
    figure.set_figheight(figure.get_figheight() + 0.2 * math.ceil(len(names) / columns))
    figure.legend(
        list(handles.values()), names, loc="outside lower center", ncols=columns, columnspacing=1.2
    )


@contextmanager
def drawing() -> Iterator[None]:
    """The report's own settings, whatever the user's matplotlibrc says."""
    wider = [font for font in WIDER_FONTS if font in get_font_names()]
    settings = {
        "text.parse_math": False,
        "svg.fonttype": "none",
        "svg.hashsalt": "tangentlab",
        "font.family": ["sans-serif", *wider],
        "font.sans-serif": ["DejaVu Sans", "Helvetica", "Arial"],
        "font.size": 9.5,
        "text.color": INK,
        "axes.labelcolor": MUTED,
        "axes.edgecolor": "#aab2bc",
        "axes.titlesize": 10,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.axisbelow": True,
        "axes.formatter.useoffset": False,
        "grid.color": RULE,
        "xtick.color": MUTED,
        "ytick.color": MUTED,
        "lines.linewidth": 1.5,
        "lines.markersize": 5,
        "legend.frameon": False,
        "legend.fontsize": 9,
        "savefig.dpi": 150,
    }
    with style.context(["default", settings]), warnings.catch_warnings():
        # The browser sets the page's text in its own fonts, so only a PDF can lack a glyph.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield
