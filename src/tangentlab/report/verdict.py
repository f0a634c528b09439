"""An experiment's answer as plain text, the same for the page and for a terminal."""

from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches

import numpy as np

from tangentlab.catalogue.methods import METHODS
from tangentlab.data.dataset import encode
from tangentlab.data.kinds.signals import RECORDING
from tangentlab.errors import first_few
from tangentlab.evaluation.results import chance_levels
from tangentlab.report import words
from tangentlab.report.content import ExperimentResults
from tangentlab.report.findings import copies
from tangentlab.report.significance import Comparison, against_chance, compare


@dataclass(frozen=True)
class Row:
    """score: the one that ranks. gap, evidence: against the first row, which has none."""

    name: str
    score: str
    gap: str = ""
    evidence: str = ""


@dataclass(frozen=True)
class Verdict:
    """trust: how far the headline holds. measure: of the rows' scores. rows: the best first."""

    headline: str
    trust: str
    measure: str
    rows: list[Row]
    cautions: list[str]

    @classmethod
    def of(cls, experiment: ExperimentResults) -> "Verdict":
        if not experiment.splits:
            headline, advice = _unmeasured(experiment)
            return cls(headline + _faceless(experiment), advice, experiment.measure, [], [])
        first, *others = experiment.ranked
        gaps = {other.name: compare(experiment, first, other) for other in others}
        chance = against_chance(experiment, first) if experiment.labelled else None
        rows = [Row(first.name, words.score(experiment, experiment.leading(first)))]
        for other, gap in zip(others, gaps.values(), strict=True):
            score = words.score(experiment, experiment.leading(other))
            behind = "tied" if gap.tied else f"−{experiment.score(gap.lead)}"
            doubt = "" if gap.clear else "not told apart, "
            evidence = "" if gap.p is None else doubt + words.p_value(gap.p)
            rows.append(Row(other.name, score, behind, evidence))
        return cls(
            _headline(experiment, gaps, chance) + _faceless(experiment),
            " ".join([*_trust(experiment, gaps, chance), *_unlabelled(experiment)]),
            experiment.leading_measure,
            rows,
            [*_class_cautions(experiment), *_other_cautions(experiment)],
        )


def _unmeasured(experiment: ExperimentResults) -> tuple[str, str]:
    names = list(experiment.settings.methods)
    what = "accuracy" if experiment.labelled else "trustworthiness"
    headline = f"Trained {words.listed(names)}. The {what} is unknown, since nothing was tested."
    needs = "label two or more samples of each class, and " if experiment.labelled else ""
    advice = f"To measure it, {needs}give split: {{folds: 2}}."
    return headline, " ".join([advice, *_unlabelled(experiment)])


def _unlabelled(experiment: ExperimentResults) -> Iterator[str]:
    for first in experiment.ranked[:1]:
        alone = words.labels_alone(experiment, first).partition(" ")[0]
        if alone and first.labels_alone and first.labels_alone.mean != first.validated.mean:
            yield f"From the labels alone, {first.name} reaches {alone}%."
    if found := experiment.proposals:
        yield (
            f"proposed.csv has the class that {experiment.proposer} gives to "
            f"{words.counted(len(found.rows), 'unlabelled sample')}, the least sure first"
            f"{'' if found.held_out else '; its probabilities are uncalibrated'}."
        )


def _headline(
    experiment: ExperimentResults, gaps: dict[str, Comparison], chance: Comparison | None
) -> str:
    first = experiment.ranked[0]
    if tied := [name for name, gap in gaps.items() if gap.tied]:
        claim = f"{words.listed([first.name, *tied])} tie at"
    elif not gaps:
        claim = f"{first.name} reaches"
    elif all(gap.clear for gap in gaps.values()) and (chance is None or chance.clear):
        claim = f"{first.name} wins with"
    else:
        claim = f"{first.name} scores highest with"
    value = experiment.score(experiment.leading(first).mean)
    if chance is None:
        return f"{claim} a trustworthiness of {value} (chance: about 0.5)."

    levels, rates = chance_levels(experiment.labels, experiment.splits), first.open_set_rates
    kind = "balanced accuracy" if experiment.by_balanced else "accuracy"
    text = f"{claim} {value}% {kind}{' on known classes' if rates else ''}"
    text += f" (chance: {levels[int(experiment.by_balanced)]:.2f}%)"
    if experiment.by_balanced:
        whose = f"{first.name}'s" if tied else "its"
        text += (
            f"; {whose} plain accuracy is {first.validated.mean:.2f}% (chance: {levels[0]:.2f}%)"
        )
    text += "."
    if chance.tied or chance.lead < 0:
        text += " That is no better than chance."
    elif not chance.clear:
        text += " That may be no better than chance."
    if rates:
        text += (
            f" Once it may answer unknown, {first.name} accepts and rightly names {rates[1]:.2f}% "
            f"of known samples, and accepts {rates[0]:.2f}% of strangers."
        )
    return text


def _faceless(experiment: ExperimentResults) -> str:
    count = sum(len(source.index.faceless) for source in experiment.datasets)
    photos = f"{count} of {count + len(experiment.index):,} photos"
    return f" That leaves out {photos}, in which no face was found." if count else ""


def _trust(
    experiment: ExperimentResults, gaps: dict[str, Comparison], chance: Comparison | None
) -> Iterator[str]:
    leader = experiment.ranked[0].name
    if not gaps:
        yield "It is the only method in this experiment."
    elif all(gap.clear for gap in gaps.values()):
        name, gap = next(iter(gaps.items()))
        lead = experiment.score(gap.lead) + (" points" if experiment.labelled else "")
        weakest = words.p_value(max(gap.p or 0 for gap in gaps.values()))
        yield f"It is {lead} ahead of {name}, and told apart from every other method ({weakest})."
    elif len(experiment.splits) == 1 and not experiment.labelled:
        yield "With one split and no labels, no test can say whether a gap is luck."
    else:
        close = [
            f"{name} ({'the same gap in every split' if gap.p is None else words.p_value(gap.p)})"
            for name, gap in gaps.items()
            if not gap.clear
        ]
        yield f"No winner: {leader} is not told apart from {words.listed(close, 'or')}."
    if chance is None:
        return
    if chance.p is not None and chance.lead > 0 and not (chance.clear or chance.tied):
        yield f"It is not told apart from guessing ({words.p_value(chance.p)})."
    samples = np.unique(experiment.tested)
    if (units := len(np.unique(experiment.units[samples]))) < len(samples):
        yield (
            f"The {len(samples):,} test samples count as {units:,}, "
            "since a group or a set of copies counts once."
        )
    if experiment.by_balanced:
        yield "The classes are very unequal, so balanced accuracy ranks the methods."
    if experiment.ranked[0].open_set_rates:
        yield "The saved model knows more classes and sets its own threshold: its rates can differ."


def _class_cautions(experiment: ExperimentResults) -> Iterator[str]:
    if not experiment.labelled:
        return
    labels, classes, splits = experiment.labels, experiment.classes, experiment.splits
    lost = np.concatenate([s.test[~np.isin(labels[s.test], labels[s.train])] for s in splits])
    if len(lost):
        names = [classes[label] for label in np.unique(labels[lost])]
        others = sorted(set(classes) - set(names))
        hints = [
            f" If {name!r} means {near!r}, spell them alike."
            for name in names[: words.NAMED]
            for near in get_close_matches(name, others, n=1, cutoff=0.7)
        ]
        yield (
            f"Only in a test part, with no sample to train on: {first_few(names)}. That makes "
            f"{100 * len(lost) / len(experiment.tested):.2f}% of the test samples wrong for every "
            f"method.{''.join(hints)}"
        )
    seen = labels[np.concatenate([experiment.tested, *(split.unknown for split in splits)])]
    if names := [classes[label] for label in np.setdiff1d(labels[labels >= 0], seen)]:
        yield (
            f"Never tested, so the scores say nothing of {'them' if names[1:] else 'it'}: "
            f"{first_few(names)}. A class needs a sample or group to spare for a test part."
        )
    if experiment.unequal_classes and not experiment.by_balanced:
        best = max(experiment.ranked, key=lambda result: round(result.validated.balanced.mean, 9))
        if best is not experiment.ranked[0]:
            yield f"The classes are unequal, and by balanced accuracy {best.name} scores highest."


def _other_cautions(experiment: ExperimentResults) -> Iterator[str]:
    ids, splits = experiment.index.ids, experiment.splits
    count, twins = copies(experiment.identities, splits)
    if twins:
        share = 100 * count * len(splits) / len(experiment.tested)
        pairs = "; ".join(f"{ids[a]} = {ids[b]}" for a, b in list(twins.items())[: words.NAMED])
        yield (
            "Test samples that are the same as, or a copy of, a training sample: "
            f"{round(count, 2):,.10g} per split ({share:.3g}%), "
            f"which can flatter every method. For example: {pairs}."
        )
    count, twins = copies(experiment.groups, splits)
    if twins and (groups := experiment.index.groups):
        divided = first_few(sorted({groups[row] for row in twins}), words.NAMED)
        yield (
            f"The given split divides groups, such as {divided}: {round(count, 2):,.10g} test "
            "samples have their group in training, which can flatter every method."
        )
    recordings = experiment.index.extra.get(RECORDING)
    if recordings and (shared := copies(encode(recordings)[1], splits)[1]):
        divided = first_few(sorted({recordings[row] for row in shared}), words.NAMED)
        yield (
            f"Trained and tested on stretches of the same recording: {divided}. This flatters, "
            "since a method can know a recording by its mounting or its noise. Add recordings."
        )
    named = {r.name: rates[1] for r in experiment.ranked if (rates := r.open_set_rates)}
    if named and (best := max(named, key=lambda name: round(named[name], 9))) != next(iter(named)):
        yield f"Once it may answer unknown, {best} rightly names the most: {named[best]:.2f}%."
    if bare := sum(split.fold.max() < 0 for split in splits):
        unaided = ", and auto chose by the unlabelled samples" * any(
            METHODS[r.method].chooses and len(splits[0].unlabelled) > 0 for r in experiment.results
        )
        where = "" if bare == len(splits) else f" in {bare} of {len(splits)} splits"
        yield (
            f"No class has a sample to spare for inner folds{where}, "
            f"so the default settings were used{unaided}."
        )
