"""The report's sentences, as plain text. The page and the LaTeX table each escape them."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from tangentlab.catalogue.values import Settings
from tangentlab.config.experiment import Published
from tangentlab.evaluation.results import Result, Selection
from tangentlab.report.content import ExperimentResults

NAMED = 3


def counted(count: float, noun: str, plural: str = "") -> str:
    return f"{round(count, 1):,.10g} {noun if count == 1 else plural or noun + 's'}"


def listed(names: Sequence[str], last: str = "and") -> str:
    return f"{', '.join(names[:-1])} {last} {names[-1]}" if names[1:] else names[0]


def p_value(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}" if p < 0.1 else f"p = {p:.2f}"


def duration(seconds: float) -> str:
    scale, unit = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "µs")
    return f"{seconds * scale:,.1f} {unit}"


def settings(params: Settings) -> str:
    def spelled(value: Any) -> str:
        if isinstance(value, float):
            return f"{value:.4g}"
        return value if isinstance(value, str) else json.dumps(value)

    if "estimator" in params:
        rest = {name: params[name] for name in params if name not in ("estimator", "params")}
        given = ", ".join(f"{k}={v!r}" for k, v in params["params"].items())
        return f"{params['estimator']}({given})" + (f"  # {settings(rest)}" if rest else "")
    ordered = sorted(params, key=lambda name: name != "method")
    return ", ".join(f"{name}={spelled(params[name])}" for name in ordered) or "no settings"


def score(experiment: ExperimentResults, row: Selection) -> str:
    deviation = f" ± {experiment.score(row.deviation)}" if len(row.scores) > 1 else ""
    return experiment.score(row.mean) + deviation


def second_score(experiment: ExperimentResults, result: Result) -> str:
    """Of plain and balanced accuracy, the one that does not rank."""
    row = result.validated
    return experiment.score((row if experiment.by_balanced else row.balanced).mean)


def labels_alone(experiment: ExperimentResults, result: Result) -> str:
    """By the measure that ranks; empty where there is no such score."""
    row = result.labels_alone
    return score(experiment, row.balanced if experiment.by_balanced else row) if row else ""


def dimension(params: Settings) -> str:
    return f" ({params['n_components']})" if params.get("n_components") else ""


def published(figure: Published) -> str:
    deviation = "" if figure.std is None else f" ± {figure.std:.2f}"
    return f"{figure.accuracy:.2f}{deviation}{dimension({'n_components': figure.dimension})}"


def protocol(experiment: ExperimentResults) -> str:
    index, splits = experiment.index, experiment.splits
    image = experiment.datasets[0].kind.image
    what = counted(len(index), "image" if image else "sample")
    if image:
        what += " ({} × {})".format(*image)
    if experiment.labelled:
        what += f" in {counted(len(experiment.classes), 'class', 'classes')}"
    if blank := np.count_nonzero(experiment.labels < 0):
        what += f", {blank:,} of them unlabelled"
    what = f"{' and '.join(source.name for source in experiment.datasets)}: {what}."
    if not splits:
        return f"{what} None is tested."
    sizes = [(len(split.train), len(split.unlabelled), len(split.test)) for split in splits]
    train, more, test = np.mean(sizes, axis=0)
    besides = f" with labels, {more:,.0f} without," if more else ""
    about = "" if len({len(split.train) for split in splits}) == 1 else "about "
    return (
        f"{what} {counted(len(splits), 'split')} of {about}{train:,.0f} for training{besides} "
        f"and {test:,.0f} for testing."
    )


def outliers(experiment: ExperimentResults) -> Iterator[str]:
    ids = experiment.index.ids
    for result in experiment.ranked:
        rows = experiment.trained[result.name].dominant
        if rows:
            more = f" There are {len(rows)} such samples." if len(rows) > NAMED else ""
            named = (f"sample {ids[row]}" for row in rows[1:NAMED])
            also = "".join(f", and so does {name}" for name in named)
            yield (
                f"{result.name}: sample {ids[rows[0]]} holds over half of a coordinate's "
                f"variance{also}.{more} Check for outliers."
            )
