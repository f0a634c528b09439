"""The report's sentences, as plain text. The page and the LaTeX table each escape them."""

import json
from collections.abc import Iterator
from typing import Any

import numpy as np

from tangentlab.catalogue.values import Settings
from tangentlab.config.experiment import Published
from tangentlab.evaluation.results import Selection
from tangentlab.report.content import ExperimentResults
from tangentlab.report.findings import balanced, copies
from tangentlab.report.significance import compare

NAMED = 3


def counted(count: float, noun: str, plural: str = "") -> str:
    return f"{round(count, 1):,.10g} {noun if count == 1 else plural or noun + 's'}"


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

    ordered = sorted(params, key=lambda name: name != "method")
    return ", ".join(f"{name}={spelled(params[name])}" for name in ordered) or "no settings"


def score(experiment: ExperimentResults, row: Selection) -> str:
    deviation = f" ± {experiment.score(row.deviation)}" if len(row.scores) > 1 else ""
    return experiment.score(row.mean) + deviation


def dimension(params: Settings) -> str:
    return f" ({params['n_components']})" if params.get("n_components") else ""


def published(figure: Published) -> str:
    deviation = "" if figure.std is None else f" ± {figure.std:.2f}"
    return f"{figure.accuracy:.2f}{deviation}{dimension({'n_components': figure.dimension})}"


def headline(experiment: ExperimentResults) -> str:
    first, *others = experiment.ranked
    value = experiment.score(first.validated.mean)
    value = f"{value}% accuracy" if experiment.labelled else f"a trustworthiness of {value}"
    if not others:
        return f"{first.name} reaches {value}."
    comparison = compare(first, others[0], experiment.splits)
    if comparison.tied:
        return f"{first.name} and {others[0].name} tie at {value}."
    lead = experiment.score(comparison.lead) + (" points" if experiment.labelled else "")
    verb = "wins" if comparison.clear else "scores highest"
    return f"{first.name} {verb} with {value}, {lead} ahead of {others[0].name}."


def verdict(experiment: ExperimentResults) -> str:
    """How far the headline can be trusted."""
    first, *others = experiment.ranked
    if not others:
        return "It is the only method in this experiment."
    comparison, count = compare(first, others[0], experiment.splits), len(experiment.splits)
    if comparison.p is None and count == 1:
        return "With one split and no labels, no test can say whether the gap is chance."
    if comparison.p is None:
        return "The gap is the same in every split, which leaves the test no spread to judge it by."
    subject = "The one split" if count == 1 else f"The {count} splits"
    evidence = f"({comparison.test}, {p_value(comparison.p)})"
    if comparison.clear:
        return f"{subject} can tell the two apart {evidence}."
    return f"{subject} cannot tell the two apart {evidence}."


def protocol(experiment: ExperimentResults) -> str:
    index, splits = experiment.index, experiment.splits
    image = experiment.datasets[0].kind.image
    what = counted(len(index), "image" if image else "sample")
    if image:
        what += " ({} × {})".format(*image)
    if experiment.labelled:
        what += f" in {counted(len(experiment.classes), 'class', 'classes')}"
    train, test = np.mean([(len(split.train), len(split.test)) for split in splits], axis=0)
    about = "" if len({len(split.train) for split in splits}) == 1 else "about "
    return (
        f"{' and '.join(source.name for source in experiment.datasets)}: {what}. "
        f"{counted(len(splits), 'split')} of {about}{train:,.0f} for training "
        f"and {test:,.0f} for testing."
    )


def cautions(experiment: ExperimentResults) -> Iterator[str]:
    """What bears on the reading of the table."""
    ids, splits = experiment.index.ids, experiment.splits
    if bare := sum(split.fold.max() < 0 for split in splits):
        where = "" if bare == len(splits) else f" in {bare} of {len(splits)} splits"
        yield (
            f"No class has a sample to spare for inner folds{where}, "
            "so the default settings were used."
        )
    count, twins = copies(experiment.identities, splits)
    if twins:
        pairs = "; ".join(f"{ids[a]} = {ids[b]}" for a, b in list(twins.items())[:NAMED])
        yield (
            f"Test samples identical to a training sample: {round(count, 2):,.10g} per split, "
            f"which can flatter every method. For example: {pairs}."
        )
    if experiment.unequal_classes:
        best = max(experiment.ranked, key=lambda result: round(balanced(result), 9)).name
        if best != experiment.ranked[0].name:
            yield f"The classes are unequal, and by balanced accuracy {best} scores highest."
    if len(splits) == 1 and experiment.index.groups and len(experiment.results) > 1:
        yield "McNemar's test takes grouped samples as independent, so its p may be too low."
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
