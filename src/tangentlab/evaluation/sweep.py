"""Fit every candidate on one fold and try it on held-out samples, doing shared work once."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from typing import Any

import numpy as np

from tangentlab.catalogue.methods import MATCHING
from tangentlab.errors import InputError
from tangentlab.evaluation.answers import Answers
from tangentlab.evaluation.candidates import Candidate
from tangentlab.evaluation.folds import Fold
from tangentlab.evaluation.scores import Trustworthiness
from tangentlab.fitting import Recogniser, Training, closest
from tangentlab.fitting.pipeline import matching_step, method_step, pca_step
from tangentlab.numerics import Array, Ints, serial_blas

NUMERICAL_FAILURES = (InputError, np.linalg.LinAlgError)
NOT_FINITE = "the result is not finite. Scale the data with preprocess.normalize."

Numbers = Sequence[int]
Judge = Callable[[Array], Array | float]


class Sweep:
    """scores: (n_candidates, n_held): 1 for a hit and 0 for a miss or, without labels, the
    embedding's trustworthiness. A candidate that failed has NaN, and its reason in `failures`.

    kept: the fit of the candidate `keep`, which is never rough, and is not scored.
    """

    @serial_blas
    def __init__(
        self, fold: Fold, held: Ints, candidates: Sequence[Candidate], keep: int = -1
    ) -> None:
        self.scores = np.full((len(candidates), len(held)), np.nan)
        self.failures: dict[int, str] = {}
        self.kept: Recogniser | None = None
        self._candidates, self._keep = candidates, keep
        everyone = range(len(candidates))
        for numbers in self._runs(everyone, lambda c: (c.recipe, len(fold.seen_by(c).unlabelled))):
            self._try_recipe(numbers, fold.seen_by(candidates[numbers[0]]), held)

    def _runs(self, numbers: Numbers, key: Callable[[Candidate], Any]) -> list[Numbers]:
        return [list(run) for _, run in groupby(numbers, lambda n: key(self._candidates[n]))]

    @contextmanager
    def _attempt(self, numbers: Numbers) -> Iterator[None]:
        try:
            yield
        except NUMERICAL_FAILURES as error:
            self.scores[list(numbers)] = np.nan
            self.failures |= dict.fromkeys(numbers, str(error))

    def _try_recipe(self, numbers: Numbers, fold: Fold, held: Ints) -> None:
        candidates = self._candidates
        steps, training = fold.training(recipe := candidates[numbers[0]].recipe)
        queries = Recogniser().after(*steps).transform(fold.features.rows(recipe, held))
        judge = _judge(fold, held, queries)
        sizes = _values([candidates[number] for number in numbers]).get("pca", [])
        for of_pca in self._runs(
            numbers, lambda c: (c.method, c.settings.get("pca", 0), c.settings.get("search"))
        ):
            training.upcoming = _values([candidates[number] for number in of_pca]) | {"pca": sizes}
            training.rough = fold.rough and self._keep not in of_pca
            with self._attempt(of_pca):
                axes, reduced = pca_step(training, candidates[of_pca[0]].settings)
                self._try_method(
                    of_pca, reduced, axes.transform(queries) if axes else queries, judge
                )
                if self.kept and self._keep in of_pca:
                    self.kept = self.kept.after_axes(axes).after(*steps)

    def _try_method(
        self, numbers: Numbers, training: Training, queries: Array, judge: Judge
    ) -> None:
        answers, method = Answers(training, queries), self._candidates[numbers[0]].module
        for number, fitted in answers.expecting(self._fits(numbers, training), method):
            with self._attempt([number]):
                self.scores[number] = judge(answers.of(fitted, self._candidates[number].settings))
                if np.isnan(self.scores[number]).any():
                    self.failures[number] = NOT_FINITE

    def _fits(self, numbers: Numbers, training: Training) -> Iterator[tuple[int, Recogniser]]:
        for of_fit in self._runs(numbers, lambda c: c.settings | dict.fromkeys(MATCHING)):
            with self._attempt(of_fit):
                first = self._candidates[of_fit[0]]
                fitted = method_step(first.module, training, first.settings)
                yield from ((number, fitted) for number in of_fit if number != self._keep)
                if self._keep in of_fit:
                    settings = self._candidates[self._keep].settings
                    self.kept = matching_step(fitted, training, settings)


def _values(candidates: Sequence[Candidate]) -> dict[str, list[Any]]:
    names = {name for candidate in candidates for name in candidate.settings}
    return {
        name: list({c.settings[name] for c in candidates if name in c.settings}) for name in names
    }


def _judge(fold: Fold, held: Ints, originals: Array) -> Judge:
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
