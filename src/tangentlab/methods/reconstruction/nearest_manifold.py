"""The nearest manifold: MLA, then each class as a locally flat surface (Zhang, Li, Wang 2004)."""

from functools import partial
from typing import Any

import numpy as np

from tangentlab.fitting import Grid, Recogniser, Shape, Training, check_classes
from tangentlab.methods.subspace import mla
from tangentlab.numerics import (
    Array,
    Classifier,
    Ints,
    least_squares,
    members_of,
    squared_lengths,
    stack_blocks,
)
from tangentlab.numerics.neighbours import nearest

CORNERS = 3  # a class is locally the plane through this many of its members

memory = mla.memory


def grid(shape: Shape, given: Grid) -> Grid:
    return mla.map_grid(shape)


def check(shape: Shape, **settings: Any) -> None:
    check_classes(shape)
    mla.check(shape, **settings)


class LocalPlanes(Classifier):
    """A class is as far as the affine hull of its `corners` members nearest to the sample."""

    gallery: Array
    labels: Ints
    corners: int

    def distances(self, samples: Array) -> Array:
        def errors(members: Array, rows: slice) -> Array:
            corners = members[nearest(members, samples[rows], min(self.corners, len(members)))]
            offsets, edges = samples[rows] - corners[:, 0], corners[:, 1:] - corners[:, :1]
            if edges.shape[1]:
                weights = least_squares.weights(edges, offsets, 0.0)
                offsets -= (weights[:, None] @ edges)[:, 0]
            return np.sqrt(squared_lengths(offsets))

        classes = (partial(errors, self.gallery[own]) for own in members_of(self.labels))
        row_values = self.corners * samples.shape[1]
        return np.column_stack([stack_blocks(one, len(samples), row_values) for one in classes])


def fit(
    training: Training, n_neighbors: int, n_components: int, gamma: float, ridge: float
) -> Recogniser:
    """In few dimensions the hull has fewer corners, or it would hold every sample."""
    embedding = mla.fit(training, n_neighbors, n_components, gamma, ridge)
    gallery = embedding.transform(training.samples)
    planes = LocalPlanes(gallery, training.classes, min(CORNERS, n_components))
    return Recogniser((embedding,), planes)
