"""Symmetric matrices: their extreme eigenvalues, and systems that are positive definite.

Small ones are left to NumPy. SciPy can skip half of the work, but takes a while to import.
"""

import numpy as np

from tangentlab.numerics.arrays import Array
from tangentlab.numerics.parallel import serial_scipy

SMALL = 500
ROUNDING = 8 * np.finfo(float).eps
FEW_OF = 150  # from this size it already repays skipping all but a twentieth of the eigenvectors


class Eigensystem:
    """values: all eigenvalues, descending. The matrix may be overwritten."""

    def __init__(self, matrix: Array) -> None:
        self._vectors: Array | None = None
        if _is_diagonal(matrix):  # as for samples that have been through PCA already
            order = np.argsort(-matrix.diagonal(), kind="stable")
            self.values, self._vectors = matrix.diagonal()[order], np.eye(len(matrix))[order]
            return
        if len(matrix) <= SMALL:
            values, vectors = np.linalg.eigh(matrix)
            self.values, self._vectors = values[::-1], vectors.T[::-1]
            return
        from scipy.linalg import eigvalsh_tridiagonal, lapack

        with serial_scipy():
            self._reflectors, *self._bands, self._factors, _ = lapack.dsytrd(
                matrix.T, lower=True, lwork=32 * len(matrix), overwrite_a=True
            )
        self.values = eigvalsh_tridiagonal(*self._bands, lapack_driver="sterf")[::-1]

    def vectors(self, count: int) -> Array:
        """The eigenvectors of the first `count` values, as rows."""
        if self._vectors is not None:
            return self._vectors[:count]
        from scipy.linalg import eigh_tridiagonal, lapack

        size = len(self.values)
        some = {"select": "i", "select_range": (size - count, size - 1), "lapack_driver": "stemr"}
        with serial_scipy():
            _, found = eigh_tridiagonal(*self._bands, **some if 8 * count < size else {})
            found = found[:, -count:]
            reflectors, work = self._reflectors[1:, :-1], 64 * (count + 65)
            found[1:] = lapack.dormqr("L", "N", reflectors, self._factors, found[1:], work)[0]
        return found.T[::-1].copy()


def _is_diagonal(matrix: Array) -> bool:
    """To within what an eigensolver would get wrong."""
    within = ROUNDING * matrix.diagonal().max()
    return all(np.abs(np.tril(part, -1)).max() <= within for part in (matrix[:4, :4], matrix))


def lowest(matrix: Array, count: int) -> tuple[Array, Array]:
    """The least eigenvalues, ascending, and their eigenvectors as columns."""
    if len(matrix) < max(FEW_OF, 20 * count):
        values, vectors = np.linalg.eigh(matrix)
        return values[:count], vectors[:, :count]
    from scipy.linalg import eigh

    with serial_scipy():
        return eigh(matrix, subset_by_index=(0, count - 1), check_finite=False)


def solve_positive(matrix: Array, sides: Array) -> Array:
    """matrix⁻¹ · sides. The matrix may be overwritten."""
    if len(matrix) <= SMALL:
        return np.asarray(np.linalg.solve(matrix, sides))
    from scipy.linalg import cho_factor, cho_solve

    with serial_scipy():
        factor = cho_factor(matrix.T, lower=True, overwrite_a=True, check_finite=False)
        return np.ascontiguousarray(cho_solve(factor, sides, check_finite=False))
