"""Which figures an experiment has, each drawn once for the page and once as a PDF file."""

import base64
import hashlib
import io
from collections.abc import Iterator
from dataclasses import dataclass, field

from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from PIL import Image

from tangentlab.report import charts, profiles, scatter, sheets
from tangentlab.report.content import ExperimentResults
from tangentlab.report.sheets import Sheet
from tangentlab.report.style import Looks, drawing


@dataclass(frozen=True)
class Figures:
    """By name. On the page a chart is an address, and a sheet is laid out tile by tile."""

    charts: dict[str, str] = field(default_factory=dict)
    sheets: dict[str, Sheet] = field(default_factory=dict)
    pdfs: dict[str, bytes] = field(default_factory=dict)


def draw(experiment: ExperimentResults, looks: Looks) -> Figures:
    figures = Figures()
    with drawing():
        for name, figure in _charts(experiment, looks):
            if figure:
                # A figure that owned this engine would be laid out again for each format.
                ConstrainedLayoutEngine().execute(figure)
                figures.charts[name] = _address("svg+xml", _saved(figure, "svg", Date=None))
                figures.pdfs[name] = _pdf(figure, name)
        for name, sheet in _sheets(experiment):
            if sheet:
                figures.sheets[name] = sheet
                figures.pdfs[name] = _pdf(sheets.as_figure(sheet), name)
    return figures


def _charts(experiment: ExperimentResults, looks: Looks) -> Iterator[tuple[str, Figure | None]]:
    if not experiment.splits:
        return
    yield "scores", charts.scores(experiment, looks)
    yield "published", charts.beside_published(experiment, looks)
    yield "splits", charts.by_split(experiment, looks)
    yield "dimension", charts.by_dimension(experiment, looks)
    yield "best-k", charts.best_k(experiment, looks)
    yield "data", scatter.data(experiment)
    if curves := profiles.Profiles.of(experiment):
        yield "class-means", profiles.class_means(curves)
        yield "differences", profiles.differences(curves)
    if experiment.labelled:
        yield "rank", charts.by_rank(experiment, looks)
        yield "open-set", charts.open_set(experiment, looks)
        yield "recall", charts.recall(experiment, looks)
        yield "confusions", charts.confusion(experiment)
    for result in experiment.results:
        yield f"grid-{result.name}", charts.heat_map(experiment, result)
        yield f"embedding-{result.name}", scatter.embedding(experiment, result)


def _sheets(experiment: ExperimentResults) -> Iterator[tuple[str, Sheet]]:
    if experiment.shows_images:
        yield "samples", sheets.samples(experiment)
        yield "proposed", sheets.proposed(experiment)
    if experiment.shows_images and experiment.splits:
        yield "basis", sheets.bases(experiment)
        yield "misclassified", sheets.missed(experiment)
        for result in experiment.results:
            yield f"reconstructions-{result.name}", sheets.reconstructions(experiment, result)


def stamp(name: str) -> str:
    """Marks a PDF as the report's figure of this name, and no longer fits a renamed copy."""
    return f"tangentlab {hashlib.sha256(name.encode()).hexdigest()[:12]}"


def _pdf(figure: Figure, name: str) -> bytes:
    return _saved(figure, "pdf", Creator=stamp(name), CreationDate=None)


def _saved(figure: Figure, kind: str, **metadata: str | None) -> bytes:
    stream = io.BytesIO()
    figure.savefig(stream, format=kind, metadata=metadata)
    return stream.getvalue()


def tile_address(tile: Image.Image) -> str:
    stream = io.BytesIO()
    tile.save(stream, "png")
    return _address("png", stream.getvalue())


def _address(kind: str, content: bytes) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"
