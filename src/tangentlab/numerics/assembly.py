"""A symmetric matrix that is the sum of one small block for each patch, and its Cholesky factor.

The factor comes from nested dissection (George 1973). The patches are halved again and again, and
each part eliminates the samples that no other part has. It hands a dense block over the rest to the
part above, so the matrix is never formed as a whole.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tangentlab.numerics.arrays import Array, Ints
from tangentlab.numerics.parallel import BLOCK_VALUES, in_blocks

# In floating-point operations of a matrix product, the time that it takes to
ENTRY = 200  # move an entry from one part to another,
PART = 2e7  # and to make the calls for a part, in factorising and in all solves.
AXES = 8  # the first of the samples' coordinates, along one of which a part is halved


@dataclass(frozen=True)
class Part:
    """own: the samples that it eliminates, after its halves. shared: those it leaves to others."""

    patches: Ints
    own: Ints
    shared: Ints
    halves: tuple["Part", ...] = ()

    @property
    def cost(self) -> float:
        size, rest = len(self.own) + len(self.shared), len(self.shared)
        here = (size**3 - rest**3) / 3 + ENTRY * (size**2 / 4 + rest**2) + PART
        return here + sum(half.cost for half in self.halves)


@dataclass(frozen=True)
class Columns:
    """A part's columns of the factor: the triangle in its own rows, and the shared rows below."""

    own: Ints
    shared: Ints
    triangle: Array
    below: Array


@dataclass(frozen=True)
class Assembly:
    """samples: which only guide the halving. members: (n_patches, k), the rows of each block.
    blocks: of the given patches, (n, k, k), each positive semi-definite.
    """

    samples: Array
    members: Ints
    blocks: Callable[[Ints], Array]

    def dense(self) -> Array:
        n_samples = len(self.samples)
        return self._sum(np.arange(len(self.members)), np.arange(n_samples), n_samples)

    def solver(self, shift: float) -> Callable[[Array], Array]:
        """Multiplies by (matrix + shift · I)⁻¹. A sample in no patch keeps its entry."""
        from scipy.linalg.blas import dtrsv

        whole = self._dissected(self._part(np.arange(len(self.members))))
        factor, _ = self._eliminate(whole, shift)

        def solve(vector: Array) -> Array:
            vector = vector.copy()
            for each in factor:
                vector[each.own] = found = dtrsv(each.triangle, vector[each.own], lower=True)
                vector[each.shared] -= each.below @ found
            for each in reversed(factor):
                rest = vector[each.own] - vector[each.shared] @ each.below
                vector[each.own] = dtrsv(each.triangle, rest, lower=True, trans=1)
            return vector

        return solve

    @cached_property
    def memberships(self) -> Ints:
        """In how many patches each sample is."""
        return np.bincount(self.members.ravel(), minlength=len(self.samples))

    def _part(self, patches: Ints) -> Part:
        samples, counts = np.unique(self.members[patches], return_counts=True)
        is_own = counts == self.memberships[samples]
        return Part(patches, samples[is_own], samples[~is_own])

    def _dissected(self, whole: Part) -> Part:
        places = self.samples[whole.patches, :AXES]
        ordered = whole.patches[np.argsort(places[:, places.var(axis=0).argmax()], kind="stable")]
        halves = tuple(map(self._part, np.array_split(ordered, 2)))
        between = np.setdiff1d(whole.own, np.concatenate([half.own for half in halves]), True)
        halved = replace(whole, own=between, halves=halves)
        if halved.cost >= whole.cost:
            return whole
        return replace(halved, halves=tuple(map(self._dissected, halves)))

    def _sum(self, patches: Ints, place: Ints, size: int) -> Array:
        """place: each sample's row in the result."""
        matrix = np.zeros(size * size)

        def entries(rows: slice) -> tuple[Ints, Array]:
            at = place[self.members[patches[rows]]]
            return (at[:, :, None] * size + at[:, None]).ravel(), self.blocks(patches[rows]).ravel()

        for at, values in in_blocks(entries, len(patches), 2 * self.members.shape[1] ** 2):
            np.add.at(matrix, at, values)
        return matrix.reshape(size, size)

    def _front(self, part: Part, shift: float) -> tuple[list[Columns], Array]:
        """The halves' columns of the factor, and the block that is left on the part's samples."""
        rows = np.concatenate([part.own, part.shared])
        place = np.empty(len(self.samples), dtype=np.intp)
        place[rows] = np.arange(len(rows))
        if not part.halves:
            return [], self._sum(part.patches, place, len(rows))
        done = list(
            in_blocks(lambda n: self._eliminate(part.halves[n.start], shift), 2, BLOCK_VALUES)
        )
        front = np.zeros((len(rows), len(rows)))
        for half, (_, block) in zip(part.halves, done, strict=True):
            _add(front, place[half.shared], block)
        return [columns for factor, _ in done for columns in factor], front

    def _eliminate(self, part: Part, shift: float) -> tuple[list[Columns], Array]:
        """The part's columns of the factor, and the block that is left on the samples it shares."""
        from scipy.linalg import cho_factor
        from scipy.linalg.blas import dtrsm

        factor, front = self._front(part, shift)
        if not (count := len(part.own)):
            return factor, front
        front[np.diag_indices(count)] += shift
        corner = front[:count, :count].T
        triangle, _ = cho_factor(corner, lower=True, overwrite_a=True, check_finite=False)
        below = dtrsm(1.0, triangle, front[:count, count:].T, side=1, lower=True, trans_a=True)
        left = below @ below.T
        np.subtract(front[count:, count:], left, out=left)
        return [*factor, Columns(part.own, part.shared, triangle, below)], left


def _add(matrix: Array, at: Ints, block: Array) -> None:
    def add(rows: slice) -> None:
        np.add.at(matrix.ravel(), (at[rows, None] * len(matrix) + at).ravel(), block[rows].ravel())

    list(in_blocks(add, len(at), 2 * len(at)))
