"""An order of elimination for overlapping patches: nested dissection (George 1973).

The patches are halved again and again, and each part eliminates the samples that no other part has.
"""

from dataclasses import dataclass, replace

import numpy as np

from tangentlab.numerics.arrays import Ints

# In floating-point operations of a matrix product, the time that it takes to
ENTRY = 150  # move an entry from one part to another,
PART = 5e7  # and to find a part and make its calls, in factorising and in all solves.
WORTH = 0.2  # own samples for each shared one, below which a half is left in the whole
SMOOTHING = 20  # rounds of averaging, which straighten the cut between two halves


@dataclass(frozen=True)
class Part:
    """patches: those outside its halves. own: the samples that it eliminates, after theirs.
    shared: the samples that it leaves to the parts above.
    """

    patches: Ints
    own: Ints
    shared: Ints
    halves: tuple["Part", ...] = ()

    @property
    def cost(self) -> float:
        size, rest = len(self.own) + len(self.shared), len(self.shared)
        here = (size**3 - rest**3) / 3 + ENTRY * (size**2 / 4 + rest**2) + PART
        return here + sum(half.cost for half in self.halves)


def dissected(members: Ints) -> Part:
    """members: (n_samples, k), each sample's patch."""
    memberships = np.bincount(members.ravel())

    def part(patches: Ints) -> Part:
        samples, counts = np.unique(members[patches], return_counts=True)
        is_own = counts == memberships[samples]
        return Part(patches, samples[is_own], samples[~is_own])

    def divided(whole: Part) -> Part:
        count = len(whole.own)  # halving saves a part of what grows with its square
        if count**2 * (count / 3 + len(whole.shared) + ENTRY) <= 3 * PART:
            return whole
        both = map(part, np.array_split(_end_to_end(members, whole.patches), 2))
        halved = _less(whole, [half for half in both if len(half.own) > WORTH * len(half.shared)])
        if halved.cost >= whole.cost:
            return whole
        return replace(halved, halves=tuple(map(divided, halved.halves)))

    return divided(part(np.arange(len(members))))


def _less(whole: Part, halves: list[Part]) -> Part:
    patches, own = whole.patches, whole.own
    for half in halves:
        patches = np.setdiff1d(patches, half.patches, assume_unique=True)
        own = np.setdiff1d(own, half.own, assume_unique=True)
    return Part(patches, own, whole.shared, tuple(halves))


def _end_to_end(members: Ints, patches: Ints) -> Ints:
    """In order along their graph. Their coordinates would not do, as a surface may wind."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import reverse_cuthill_mckee

    size, k = len(patches), members.shape[1]
    place = np.full(len(members), -1)
    place[patches] = np.arange(size)
    links = place[members[patches]]
    links = np.where(links < 0, np.arange(size)[:, None], links).ravel()
    graph = csr_array((np.ones(len(links)), links, k * np.arange(size + 1)), (size, size))
    graph += graph.T
    along = np.argsort(reverse_cuthill_mckee(graph, symmetric_mode=True))
    degrees = graph @ np.ones(size)
    for _ in range(SMOOTHING):
        along = graph @ along / degrees
    return patches[np.argsort(along, kind="stable")]
