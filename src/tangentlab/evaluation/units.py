"""Which samples belong together: a split keeps them on one side, and a test counts them once."""

import numpy as np

from tangentlab.numerics import Ints


def joined(count: int, first: Ints, second: Ints) -> Ints:
    """For each of `count` samples, the earliest one that a chain of these pairs joins it to."""
    roots = np.arange(count)
    while (apart := roots[first] != roots[second]).any():
        ends = roots[first[apart]], roots[second[apart]]
        np.minimum.at(roots, np.maximum(*ends), np.minimum(*ends))
        while (roots[roots] != roots).any():
            roots = roots[roots]
    return roots


def units_of(*numberings: Ints) -> Ints:
    """Number the samples from 0, so that those share a number which do so in any of these."""
    count, leaders = len(numberings[0]), []
    for numbers in numberings:
        _, first, which = np.unique(numbers, return_index=True, return_inverse=True)
        leaders.append(first[which])
    roots = joined(count, np.tile(np.arange(count), len(leaders)), np.concatenate(leaders))
    return np.unique(roots, return_inverse=True)[1]
