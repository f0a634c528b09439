"""A sample's patch: itself and its nearest others."""

import numpy as np

from tangentlab.fitting import Training
from tangentlab.numerics import Array, Ints

SMALL = 32  # samples in a patch


def patch_members(training: Training, n_neighbors: int, include_self: bool) -> Ints:
    """The samples of each patch: (n_samples, n_neighbors)."""
    others = training.neighbours(n_neighbors - include_self)
    return np.column_stack([np.arange(len(others)), others]) if include_self else others


def centred_patches(samples: Array, members: Ints) -> tuple[Array, Array]:
    """The patches less their means, (n_patches, k, n_features), and those means."""
    patches = samples.take(members, axis=0)
    means = np.full((1, members.shape[1]), 1 / members.shape[1]) @ patches
    patches -= means
    return patches, means[:, 0]


def grams_of(patches: Array) -> Array:
    """(n_patches, k, k). A patch times itself would go to a routine that is slow on small ones."""
    return patches @ (patches.copy() if patches.shape[1] <= SMALL else patches).mT
