"""A symmetric matrix that is the sum of one small block for each patch, and its Cholesky factor.

Each part of the dissection eliminates its own samples, and hands a dense block over the rest to the
part above. So the factor needs no whole matrix.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain

import numpy as np

from tangentlab.numerics.arrays import Array, Ints
from tangentlab.numerics.dissection import Part, dissected
from tangentlab.numerics.parallel import BLOCK_VALUES, in_blocks


@dataclass(frozen=True)
class Columns:
    """A part's columns of the factor: the triangle in its own rows, and the shared rows below."""

    own: Ints
    shared: Ints
    triangle: Array
    below: Array


@dataclass(frozen=True)
class Assembly:
    """members: (n_patches, k), the rows of each block.
    blocks: of the given patches, (n, k, k), each positive semi-definite.
    """

    members: Ints
    blocks: Callable[[Ints], Array]

    def dense(self, n_samples: int) -> Array:
        return self._sum(np.arange(len(self.members)), np.arange(n_samples), n_samples)

    def solver(self, shift: float) -> Callable[[Array], Array]:
        """Multiplies by (matrix + shift · I)⁻¹, where each sample has its patch. One that is in no
        patch keeps its entry.
        """
        from scipy.linalg.blas import dtrsv

        factor, _ = self._eliminate(dissected(self.members), shift)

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

    def _sum(self, patches: Ints, place: Ints, size: int) -> Array:
        """place: each sample's row in the result."""
        matrix = np.full(size * size, 0.0)  # or `add.at` would fault it in, holding the GIL

        def entries(rows: slice) -> tuple[Ints, Array]:
            at = place[self.members[patches[rows]]]
            return (at[:, :, None] * size + at[:, None]).ravel(), self.blocks(patches[rows]).ravel()

        for at, values in in_blocks(entries, len(patches), 2 * self.members.shape[1] ** 2):
            np.add.at(matrix, at, values)
        return matrix.reshape(size, size)

    def _front(self, part: Part, shift: float) -> tuple[list[Columns], Array]:
        """The halves' columns of the factor, and the block that is left on the part's samples."""
        rows = np.concatenate([part.own, part.shared])
        place = np.empty(len(self.members), dtype=np.intp)
        place[rows] = np.arange(len(rows))

        def eliminated(which: slice) -> list[tuple[list[Columns], Array]]:
            return [self._eliminate(half, shift) for half in part.halves[which]]

        done = list(chain(*in_blocks(eliminated, len(part.halves), BLOCK_VALUES)))
        front = self._sum(part.patches, place, len(rows))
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
