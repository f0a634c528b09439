"""Trying candidates on inner folds, each only for as long as it can still be chosen."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from tangentlab.evaluation.candidates import Candidate
from tangentlab.evaluation.folds import Fold, InnerFolds, held_labels
from tangentlab.evaluation.scores import balanced_weights
from tangentlab.evaluation.sweep import Sweep
from tangentlab.fitting import very_unequal
from tangentlab.numerics import Array, Ints
from tangentlab.progress import tracked

HARDLY, CLEARLY = 0.5, 2.5  # standard errors behind the leader
NEXT_TO_PERFECT = 0.002  # of the held-out samples wrong


class Race:
    """One split's search. Candidates enter in heats of equal preference, the most preferred first.

    hits: (n_candidates, n_held), NaN where a candidate was not tried, or failed.
    """

    def __init__(self, inner: InnerFolds, candidates: Sequence[Candidate]) -> None:
        self.inner, self.weights = inner, _weights(held_labels(inner), candidates)
        self.hits = np.full((len(candidates), len(self.weights)), np.nan)
        self._preferences = np.array([candidate.preference for candidate in candidates])
        self.failures: dict[int, str] = {}
        self.standing: list[int] = []
        self._turn, self._seen, self._to_beat = 0, 0, -np.inf
        self._drops = inner[0][0].rough and inner[0][0].features.labels is not None

    @property
    def scores(self) -> Array:
        """NaN for a candidate that has not come through every fold."""
        return np.einsum("cs,s->c", self.hits, self.weights)

    @property
    def margin(self) -> float:
        """One held-out sample."""
        return 1.01 * float(self.weights @ self.weights)

    def finalists(self, leader: int) -> NDArray[np.bool_]:
        """Of the candidates that are hardly behind the leader, the most preferred."""
        scores, errors = self.scores, _errors(self.hits, self.weights, leader)
        is_level = scores[leader] - scores <= np.maximum(self.margin, HARDLY * errors)
        return is_level & (self._preferences == self._preferences[is_level].min())

    @property
    def next(self) -> tuple[Fold, Ints]:
        return self.inner[self._turn]

    def reopen(self) -> bool:
        """Where all that were left have failed, those that were dropped get to run to the end."""
        if not (self._drops and np.isnan(self.scores).all()):
            return False
        self._drops = False
        return True

    def enter(self, heat: list[int]) -> None:
        self._turn = self._seen = 0
        scores, self._to_beat = self.scores, -np.inf
        if not np.isnan(scores).all():
            leader = int(np.nanargmax(scores))
            self._to_beat = max(scores[leader], scores[self.finalists(leader)].max() + self.margin)
        is_settled = self._drops and self._to_beat >= 1 - NEXT_TO_PERFECT
        self.standing = [] if is_settled else [n for n in heat if n not in self.failures]

    def record(self, hits: Array, failures: dict[int, str]) -> None:
        """hits: of the standing candidates, in the next fold."""
        start, self._seen, self._turn = self._seen, self._seen + hits.shape[1], self._turn + 1
        self.hits[self.standing, start : self._seen] = hits
        failed = np.compress(np.isnan(hits).any(axis=1), self.standing).tolist()
        self.failures |= {number: f"in an inner fold, {failures[number]}" for number in failed}
        standing = [number for number in self.standing if number not in self.failures]
        if self._turn == len(self.inner):
            standing = []
        self.standing = self._in_the_running(standing) if self._drops and standing else standing

    def _in_the_running(self, standing: list[int]) -> list[int]:
        hits, weights = self.hits[:, : self._seen], self.weights[: self._seen]
        scores = np.einsum("cs,s->c", hits, weights)
        leader = np.nanargmax(scores.round(12))
        is_near = scores[leader] - scores <= CLEARLY * _errors(hits, weights, int(leader))
        can_win = scores + self.weights[self._seen :].sum() > self._to_beat + 1e-12
        return [number for number in standing if is_near[number] and can_win[number]]


def _errors(hits: Array, weights: Array, leader: int) -> Array:
    """The standard error of each candidate's gap to the leader."""
    return np.sqrt(np.einsum("cs,s->c", (hits - hits[leader]) ** 2, weights**2))


def run(races: Sequence[Race], candidates: Sequence[Candidate]) -> None:
    """Races that come to the same training samples share the fits. Each reads only its own hits."""
    numbers = range(len(candidates))
    heats = [list(heat) for _, heat in groupby(numbers, lambda n: candidates[n].preference)]
    n_folds = len({fold.name for race in races for fold, _ in race.inner})
    for heat in tracked(heats, len(heats), "methods"):
        for race in races:
            race.enter(heat)
        for together in tracked(_meetings(races), n_folds, "inner folds"):
            tried = sorted({number for race in together for number in race.standing})
            held = [race.next[1] for race in together]
            found = Sweep(together[0].next[0], np.concatenate(held), [candidates[n] for n in tried])
            failures = {tried[place]: why for place, why in found.failures.items()}
            parts = np.hsplit(found.scores, np.cumsum([len(rows) for rows in held[:-1]], dtype=int))
            for race, hits in zip(together, parts, strict=True):
                race.record(hits[np.searchsorted(tried, race.standing)], failures)


def _meetings(races: Sequence[Race]) -> Iterator[list[Race]]:
    """Without labels, a score is not sample by sample, so each race has a sweep of its own."""
    while running := [race for race in races if race.standing]:
        waiting = defaultdict[object, list[Race]](list)
        for race in running:
            fold = race.next[0]
            waiting[race if fold.features.labels is None else fold.name].append(race)
        yield max(waiting.values(), key=len)


def _weights(labels: Ints, candidates: Sequence[Candidate]) -> Array:
    """Classes count alike, unless methods compete on classes that are not very unequal.

    Methods differ in how they trade one class for another, so the measure that is reported decides.
    """
    compete = len({candidate.method for candidate in candidates}) > 1
    plain = compete and not very_unequal(np.unique(labels, return_counts=True)[1])
    return balanced_weights(np.zeros_like(labels) if plain else labels)
