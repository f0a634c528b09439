"""Finding samples that are copies of one another, without comparing all pairs."""

import hashlib
import math
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tangentlab.data.dataset import Samples
from tangentlab.data.kinds import Kind
from tangentlab.data.kinds.images import in_grey
from tangentlab.evaluation.units import joined, units_of
from tangentlab.numerics import Array, Ints
from tangentlab.numerics.neighbours import nearest_others
from tangentlab.numerics.parallel import BLOCK_VALUES

BY_CHANCE = 0.1  # a row that the columns would give this often by themselves is no copy
SMALLEST_SIDE = 16  # below this, different images can be as alike as copies are
COMPARED_SIDE = 64
SUSPECTS = 4  # for each image
# How far a copy may differ: overall and in its worst spot, in units of the image's contrast; and
# overall in units of its fine detail. Consecutive frames of a video are beyond each of them.
OVERALL, WORST, OF_DETAIL = 0.07, 0.3, 0.13

Sample = NDArray[Any]


def identities(parts: Sequence[Samples], kind: Kind, labels: Ints) -> Ints:
    """A number for each sample of these data sets, end to end, which its copies share."""
    samples = [sample for part in parts for sample in part]
    seen: dict[tuple[bytes, tuple[int, ...]], int] = {}
    firsts = np.array([seen.setdefault(_key(sample), row) for row, sample in enumerate(samples)])
    distinct = np.unique(firsts)
    if kind.image:
        alike = _resaved([samples[row] for row in distinct], labels[distinct])
        return units_of(alike[np.searchsorted(distinct, firsts)])
    if len(distinct) < len(samples):
        chance = len(samples) * _frequencies(np.array([samples[row].ravel() for row in distinct]))
        common = np.isin(firsts, distinct[chance > BY_CHANCE])
        firsts[common] = np.flatnonzero(common)
    return units_of(firsts)


def _key(sample: Sample) -> tuple[bytes, tuple[int, ...]]:
    """Adding zero turns −0 into 0, and every type of number into one."""
    return hashlib.sha1(np.add(sample, 0.0, dtype=float).tobytes()).digest(), sample.shape


def _frequencies(rows: Array) -> Array:
    """How often each row would occur if the columns were independent, as with a few answers."""
    frequencies = np.ones(len(rows))
    for column in rows.T:
        _, which, counts = np.unique(column, return_inverse=True, return_counts=True)
        frequencies *= counts[which] / len(rows)
        if frequencies.max() < 1e-12:
            break
    return frequencies


def _resaved(samples: list[Sample], labels: Ints) -> Ints:
    """For each of these distinct images, the first that is the same picture."""
    images = in_grey(samples)
    rows = np.flatnonzero([min(image.shape[:2]) >= SMALLEST_SIDE // 2 for image in images])
    if len(rows) < 2 or max(min(image.shape[:2]) for image in images) < SMALLEST_SIDE:
        return np.arange(len(images))
    small, contrasts = map(
        np.concatenate, zip(*_summaries(images[row] for row in rows), strict=True)
    )
    # In nine dimensions a tree finds the neighbours.
    keys = (_bumps(8, 3) @ small @ _bumps(8, 3).T).reshape(len(rows), -1)
    found = nearest_others(keys, min(SUSPECTS, len(rows) - 1))
    pairs = [
        (rows[one], rows[others[one]])
        for others in found.T
        for one in np.flatnonzero(_size(small - small[others]) <= OVERALL * contrasts)
    ]
    same = [pair for pair in set(pairs) if _is_same(images[pair[0]], images[pair[1]])]
    same = [pair for pair in same if _same_colours(samples[pair[0]], samples[pair[1]])]
    firsts = joined(len(images), *np.array(same, dtype=np.intp).reshape(-1, 2).T)
    # Where most of a class is alike, it is a still scene taken many times.
    sizes = np.bincount(firsts)[firsts]
    still = (sizes > 3) & (sizes > 2 / 3 * np.bincount(labels + 1)[labels[firsts] + 1])
    return np.where(still, np.arange(len(images)), firsts)


def _summaries(images: Iterable[Sample]) -> Iterator[tuple[Array, Array]]:
    """Their reductions to 8 × 8 and their contrasts, for a stack of one size at a time."""
    for shape, run in groupby(images, np.shape):
        while some := list(islice(run, 1 + BLOCK_VALUES // math.prod(shape))):
            stack = np.array(some, dtype=float)
            yield _reduced(stack, 8), stack.std(axis=(1, 2))


def _is_same(first: Sample, second: Sample) -> bool:
    """At a third or half of the smaller one's side, where little is left of a codec's errors."""
    least = min(*first.shape[:2], *second.shape[:2])
    side = min(COMPARED_SIDE, least // 2, max(SMALLEST_SIDE, least // 3))
    one, other = _reduced(first, side), _reduced(second, side)
    error, contrast = one - other, min(one.std(), other.std())
    detail = _size(one - _reduced(_reduced(one, side // 2), side))
    near = _size(error) <= min(OVERALL * contrast, OF_DETAIL * detail)
    return bool(near and np.abs(error).max() <= WORST * contrast)


def _same_colours(first: Sample, second: Sample) -> bool:
    """Of two that are the same in grey. One with no colour at all is a copy too."""
    if min(first.ndim, second.ndim) == 2:
        return True
    one, other = (np.array([_reduced(s[..., n], 8) for n in range(4)]) for s in (first, second))
    if min(np.ptp(one, axis=0).max(), np.ptp(other, axis=0).max()) < 1e-6:
        return True
    return bool(_size(one - other).max() <= OVERALL * min(first.std(), second.std()))


def _size(differences: Array) -> Array:
    return np.sqrt(np.square(differences).mean(axis=(-2, -1)))


def _reduced(image: Sample, side: int) -> Array:
    """The same square for any size and format of a picture."""
    return _bumps(image.shape[-2], side) @ image @ _bumps(image.shape[-1], side).T


@lru_cache(256)
def _bumps(length: int, count: int) -> Array:
    """Gaussian weights of `length` pixels for each of `count` cells, half a cell wide."""
    offsets = (np.arange(length) + 0.5) * count / length - (np.arange(count) + 0.5)[:, None]
    weights = np.exp(-2 * offsets**2)
    return weights / weights.sum(axis=1, keepdims=True)
