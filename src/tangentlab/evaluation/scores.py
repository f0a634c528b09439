"""Measures of a result, each given sample by sample and then averaged."""

import numpy as np

from tangentlab.numerics import Array, Ints
from tangentlab.numerics.neighbours import nearest_others

TRUST_NEIGHBOURS = 10
TRUST_SAMPLES = 2000


def balanced_weights(labels: Ints) -> Array:
    """Weights that add up to one, with the same share for each class that occurs."""
    sizes = np.bincount(labels)
    return 1 / (sizes[labels] * np.count_nonzero(sizes))


class Trustworthiness:
    """How far an embedding's neighbours were neighbours before it (Venna and Kaski).

    1 is perfect and about 0.5 is chance. It takes all pairs, so at most 2,000 samples count.
    """

    def __init__(self, originals: Array) -> None:
        count = min(len(originals), TRUST_SAMPLES)
        self._rows = np.linspace(0, len(originals) - 1, count).astype(np.intp)
        self._k = min(TRUST_NEIGHBOURS, (count - 1) // 2)
        self._ranks = np.zeros((count, count), dtype=np.int16)
        order = nearest_others(originals[self._rows], count - 1)
        np.put_along_axis(self._ranks, order, np.arange(1, count), axis=1)

    def __call__(self, embedded: Array) -> float:
        n, k = len(self._rows), self._k
        if k == 0:
            return 1.0
        ranks = np.take_along_axis(self._ranks, nearest_others(embedded[self._rows], k), axis=1)
        return float(1 - 2 * np.maximum(ranks - k, 0).sum() / (n * k * (2 * n - 3 * k - 1)))


def dominant_samples(embedding: Array) -> list[int]:
    """The samples that hold over half of some coordinate's variance."""
    found = set[int]()
    for coordinate in embedding.T:
        squares = (coordinate - coordinate.mean()) ** 2
        found.update(np.flatnonzero(squares > squares.sum() / 2).tolist())
    return sorted(found)
