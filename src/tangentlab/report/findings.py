"""What the grids, choices and samples say, as plain values for the page and its figures."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from tangentlab.catalogue.values import Settings
from tangentlab.evaluation.results import Result
from tangentlab.evaluation.splits import Split
from tangentlab.numerics import Array, Ints


def best_by(result: Result, *names: str) -> dict[tuple[int, ...], float]:
    """For each value of these counts, the best mean test score over the other settings."""
    best: dict[tuple[int, ...], float] = {}
    means = result.grid[:, :, 0].mean(axis=0)
    for candidate, mean in zip(result.search.candidates, means.tolist(), strict=True):
        key: tuple[Any, ...] = tuple(candidate.settings.get(name) for name in names)
        if all(isinstance(value, int) for value in key) and not np.isnan(mean):
            best[key] = max(best.get(key, mean), mean)
    return dict(sorted(best.items()))


def score_by_dimension(result: Result) -> dict[int, float]:
    return {d: score for (d,), score in best_by(result, "n_components").items()}


def score_by_k_and_d(result: Result) -> tuple[list[int], list[int], Array] | None:
    """The values of k and d, and their (k, d) table with NaN in its gaps. It takes two of each."""
    best = best_by(result, "n_neighbors", "n_components")
    ks, ds = sorted({k for k, _ in best}), sorted({d for _, d in best})
    if len(ks) < 2 or len(ds) < 2:
        return None
    return ks, ds, np.array([[best.get((k, d), np.nan) for d in ds] for k in ks])


def best_k(result: Result) -> dict[int, int]:
    """For each d, the k that scores best on test; of equals, the smallest."""
    if (found := score_by_k_and_d(result)) is None:
        return {}
    ks, ds, scores = found
    return {d: ks[row] for d, row in zip(ds, np.nanargmax(scores.round(9), axis=0), strict=True)}


def choices(result: Result) -> list[tuple[Settings, int]]:
    """The settings that were chosen, and in how many splits; the most frequent first."""
    counts = Counter(int(outcome.chosen) for outcome in result.outcomes).most_common()
    return [(result.search.candidates[chosen].params, count) for chosen, count in counts]


def copies(identities: Ints, splits: Sequence[Split]) -> tuple[float, dict[int, int]]:
    """How many test samples of a split, on average, are copies of one of its training samples;
    and for each that ever is, such a training sample. A pair is listed one way round.
    """
    count, twins = 0, dict[int, int]()
    for split in splits:
        trained = np.full(len(identities), -1)
        trained[identities[split.train]] = split.train
        copied = split.test[trained[identities[split.test]] >= 0]
        count += len(copied)
        twins |= zip(copied.tolist(), trained[identities[copied]].tolist(), strict=True)
    once = {
        test: train for test, train in twins.items() if twins.get(train) != test or test < train
    }
    return count / len(splits), dict(sorted(once.items()))


def spread(rows: Ints, most: int) -> Ints:
    """At most so many of the rows, evenly spaced."""
    return rows[np.linspace(0, len(rows) - 1, min(most, len(rows))).astype(np.intp)]
