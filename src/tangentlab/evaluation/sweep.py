"""Fit every candidate on one fold and try it on held-out samples, doing shared work once."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import groupby, repeat
from types import ModuleType
from typing import Any

import numpy as np

from tangentlab.catalogue.methods import MATCHING
from tangentlab.errors import InputError
from tangentlab.evaluation.candidates import Candidate
from tangentlab.evaluation.folds import Fold
from tangentlab.evaluation.scores import Trustworthiness
from tangentlab.fitting import Recogniser, Settings, Training, closest
from tangentlab.fitting.pipeline import is_matched, matcher, matching_step, method_step, pca_step
from tangentlab.numerics import Array, Ints, Linear, serial_blas

NUMERICAL_FAILURES = (InputError, np.linalg.LinAlgError)
NOT_FINITE = "the result is not finite. Scale the data with preprocess.normalize."

Numbers = Sequence[int]


@dataclass
class Sweep:
    """scores: (n_candidates, n_held): 1 for a hit and 0 for a miss or, without labels, the
    embedding's trustworthiness. A candidate that failed has NaN, and its reason in `failures`.
    kept: the fit of the candidate that was asked for.
    """

    scores: Array
    failures: dict[int, str] = field(default_factory=dict)
    kept: Recogniser | None = None

    @contextmanager
    def attempt(self, numbers: Sequence[int]) -> Iterator[None]:
        try:
            yield
        except NUMERICAL_FAILURES as error:
            self.scores[list(numbers)] = np.nan
            self.failures |= dict.fromkeys(numbers, str(error))


@serial_blas
def sweep(
    fold: Fold, held: Ints, candidates: Sequence[Candidate], keep: int | None = None
) -> Sweep:
    result = Sweep(np.full((len(candidates), len(held)), np.nan))

    def runs(numbers: Numbers, key: Callable[[Candidate], Any]) -> list[Numbers]:
        return [list(run) for _, run in groupby(numbers, lambda number: key(candidates[number]))]

    def fits(numbers: Numbers, reduced: Training) -> Iterator[tuple[int, Recogniser]]:
        for of_fit in runs(numbers, lambda c: c.settings | dict.fromkeys(MATCHING)):
            with result.attempt(of_fit):
                first = candidates[of_fit[0]]
                yield from zip(of_fit, repeat(method_step(first.module, reduced, first.settings)))

    everyone = range(len(candidates))
    for of_recipe in runs(everyone, lambda c: (c.recipe, len(fold.seen_by(c).unlabelled))):
        first = candidates[of_recipe[0]]
        steps, training = fold.seen_by(first).training(first.recipe)
        queries = Recogniser().after(*steps).transform(fold.features.rows(first.recipe, held))
        judge = _judge(fold, held, queries)
        sizes = _values([candidates[number] for number in of_recipe]).get("pca", [])
        for of_pca in runs(
            of_recipe, lambda c: (c.method, c.settings.get("pca", 0), c.settings.get("search"))
        ):
            first = candidates[of_pca[0]]
            training.upcoming = _values([candidates[number] for number in of_pca]) | {"pca": sizes}
            with result.attempt(of_pca):
                axes, reduced = pca_step(training, first.settings)
                answers = Answers(reduced, axes.transform(queries) if axes else queries)
                for number, fitted in answers.expecting(fits(of_pca, reduced), first.module):
                    settings = candidates[number].settings
                    with result.attempt([number]):
                        if number == keep:
                            matched = matching_step(fitted, reduced, settings)
                            result.kept = matched.after_axes(axes).after(*steps)
                        result.scores[number] = judge(answers.of(fitted, settings))
                        if np.isnan(result.scores[number]).any():
                            result.failures[number] = NOT_FINITE
    return result


class Answers:
    """What the fits to one training set make of held-out samples: distances, or coordinates."""

    def __init__(self, training: Training, queries: Array) -> None:
        self._training, self._queries = training, queries
        self._distances: dict[Any, Array] = {}
        self._latest: tuple[Recogniser, Array, Array] | None = None

    def expecting(
        self, fits: Iterable[tuple[int, Recogniser]], method: ModuleType
    ) -> Iterable[tuple[int, Recogniser]]:
        """The same fits. Where their method can, it has answered for all of them at once."""
        if hasattr(method, "distances_together"):
            fits = list(fits)
            classifiers = [fitted.classifier for _, fitted in fits]
            found = method.distances_together(classifiers, self._queries)
            self._distances = dict(zip(classifiers, found, strict=True))
        return fits

    def of(self, fitted: Recogniser, settings: Settings) -> Array:
        if is_matched(self._training, settings):
            gallery, queries = self._embedded(fitted)
            return matcher(gallery, self._training, settings).distances(queries)
        if self._training.labels is None:
            return fitted.transform(self._queries)
        if fitted.classifier in self._distances:
            return self._distances[fitted.classifier]
        return fitted.distances(self._queries)

    def _embedded(self, fitted: Recogniser) -> tuple[Array, Array]:
        if self._latest:
            latest, gallery, queries = self._latest
            match fitted.steps, latest.steps:
                case _ if fitted is latest:
                    return gallery, queries
                case (Linear() as fewer,), (Linear() as more,) if fewer.is_head_of(more):
                    return gallery[:, : len(fewer.components)], queries[:, : len(fewer.components)]
        gallery, queries = map(fitted.transform, (self._training.samples, self._queries))
        self._latest = fitted, gallery, queries
        return gallery, queries


def _values(candidates: Sequence[Candidate]) -> dict[str, list[Any]]:
    names = {name for candidate in candidates for name in candidate.settings}
    return {
        name: list({c.settings[name] for c in candidates if name in c.settings}) for name in names
    }


def _judge(fold: Fold, held: Ints, originals: Array) -> Callable[[Array], Array | float]:
    if fold.features.labels is None:
        trust = Trustworthiness(originals)
        return lambda coordinates: trust(finite(coordinates))
    classes, truth = fold.classes, fold.features.labels[held]
    return lambda distances: np.where(
        np.isfinite(distances).all(axis=1), classes[closest(distances)] == truth, np.nan
    )


def finite(values: Array) -> Array:
    if not np.isfinite(values).all():
        raise InputError(NOT_FINITE)
    return values
