"""Fit every candidate on one fold and try it on held-out samples, doing shared work once."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

import numpy as np

from tangentlab.catalogue.methods import MATCHING
from tangentlab.errors import InputError
from tangentlab.evaluation.candidates import Candidate
from tangentlab.evaluation.folds import Fold
from tangentlab.evaluation.scores import Trustworthiness
from tangentlab.fitting import Recogniser, closest
from tangentlab.fitting.pipeline import matching_step, method_step, pca_step
from tangentlab.numerics import Array, Ints, serial_blas

NUMERICAL_FAILURES = (InputError, np.linalg.LinAlgError)

Judge = Callable[[Recogniser, Array], Array | float]


@dataclass
class Sweep:
    """scores: (n_candidates, n_held): 1 for a hit and 0 for a miss or, without labels, the
    embedding's trustworthiness. A candidate that failed has NaN, and its reason in `failures`.
    """

    scores: Array
    failures: dict[int, str] = field(default_factory=dict)

    @contextmanager
    def attempt(self, numbers: Sequence[int]) -> Iterator[None]:
        try:
            yield
        except NUMERICAL_FAILURES as error:
            self.scores[list(numbers)] = np.nan
            self.failures |= dict.fromkeys(numbers, str(error))


@serial_blas
def sweep(fold: Fold, held: Ints, candidates: Sequence[Candidate]) -> Sweep:
    result = Sweep(np.full((len(candidates), len(held)), np.nan))

    def runs(numbers: Sequence[int], key: Callable[[Candidate], Any]) -> list[list[int]]:
        return [list(run) for _, run in groupby(numbers, lambda number: key(candidates[number]))]

    for of_recipe in runs(
        range(len(candidates)), lambda c: (c.recipe, len(fold.seen_by(c).unlabelled))
    ):
        recipe = candidates[of_recipe[0]].recipe
        steps, training = fold.seen_by(candidates[of_recipe[0]]).training(recipe)
        queries = Recogniser().after(*steps).transform(fold.features.rows(recipe, held))
        judge = _judge(fold, held, queries)
        for of_pca in runs(
            of_recipe, lambda c: (c.method, c.settings.get("pca", 0), c.settings.get("search"))
        ):
            training.upcoming = _values([candidates[number] for number in of_pca])
            with result.attempt(of_pca):
                axes, reduced = pca_step(training, candidates[of_pca[0]].settings)
                coordinates = axes.transform(queries) if axes else queries
                for of_fit in runs(of_pca, lambda c: c.settings | dict.fromkeys(MATCHING)):
                    with result.attempt(of_fit):
                        first = candidates[of_fit[0]]
                        fitted = method_step(first.module, reduced, first.settings)
                        for number in of_fit:
                            matched = matching_step(fitted, reduced, candidates[number].settings)
                            result.scores[number] = judge(matched, coordinates)
    return result


def _values(candidates: Sequence[Candidate]) -> dict[str, list[Any]]:
    names = {name for candidate in candidates for name in candidate.settings}
    return {
        name: list({c.settings[name] for c in candidates if name in c.settings}) for name in names
    }


def _judge(fold: Fold, held: Ints, originals: Array) -> Judge:
    if fold.features.labels is None:
        trust = Trustworthiness(originals)
        return lambda recogniser, samples: trust(finite(recogniser.transform(samples)))
    classes, truth = fold.classes, fold.features.labels[held]
    return lambda recogniser, samples: (
        classes[closest(finite(recogniser.distances(samples)))] == truth
    )


def finite(values: Array) -> Array:
    if not np.isfinite(values).all():
        raise InputError("the result is not finite. Scale the data with preprocess.normalize.")
    return values
