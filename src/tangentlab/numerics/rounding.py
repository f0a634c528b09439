"""How coarsely samples were rounded, read from the spacing of their values.

Spacing survives a change of unit or origin, which a count of decimals or a data type does not.
"""

import numpy as np

from tangentlab.numerics.arrays import Array, squared_lengths

FINEST = 5e-7  # of a feature's spread: single precision, which any data may have passed through
PRINTED = 1e-4  # a step below this share may be that of a printed single, which is itself coarser
LEVELS = 3  # a feature whose deviation is fewer steps than this holds codes, which are exact
ROWS = 256
GAPS = 5


def rounding_steps(samples: Array) -> Array:
    """The step to which each feature was rounded: (n_features,). A constant one's is infinite."""
    few = samples[:: -(-len(samples) // ROWS)]
    steps, deviations, varied = _spacing(few), few.std(axis=0), np.ptp(few, axis=0) > 0
    rest = samples[:, ~varied]
    deviations[~varied], varied[~varied] = rest.std(axis=0), np.ptp(rest, axis=0) > 0
    if np.allclose(squared_lengths(few), 1):  # scaled to unit length, each row has its own step
        steps = np.maximum(steps, np.sqrt(np.mean(_spacing(few.T) ** 2)))
    steps = np.where(steps < PRINTED * deviations, 5 * steps, steps)
    rounded = (steps > 0) & (LEVELS * steps < deviations)
    if np.array_equal(few, np.rint(few)):  # counts and pixels are exact too
        rounded[:] = False
    steps = np.where(rounded, steps, FINEST * deviations)
    return np.where(varied, steps, np.inf)


def _spacing(columns: Array) -> Array:
    """Floating point is coarsest far from zero, so this looks at both ends of each column."""
    finest = FINEST * np.median(np.abs(columns - np.median(columns, axis=0)), axis=0)
    gaps = np.diff(np.sort(columns, axis=0), axis=0)
    steps = finest
    for inwards in gaps, gaps[::-1]:
        first = np.argsort(inwards <= finest, axis=0, kind="stable")[:GAPS]
        steps = np.maximum(steps, _divisor(np.take_along_axis(inwards, first, axis=0), finest / 4))
    return steps


def _divisor(gaps: Array, tolerance: Array) -> Array:
    """Each column's greatest common divisor, by Euclid. A remainder within `tolerance` is none."""
    divisor = np.zeros(gaps.shape[1])
    for gap in gaps:
        rest = gap.copy()
        while (going := rest > tolerance).any():
            larger, smaller = divisor[going], rest[going]
            divisor[going] = smaller
            rest[going] = np.abs(larger - np.rint(larger / smaller) * smaller)
        # Each remainder multiplies the error in the gaps. A whole share of one gap is free of that.
        counted = gap > tolerance
        divisor[counted] = gap[counted] / np.rint(gap[counted] / divisor[counted])
    return divisor
