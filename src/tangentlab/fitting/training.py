"""A training set, with the work that the candidates of a grid share."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from tangentlab.errors import InputError
from tangentlab.numerics import Array, Ints, Linear
from tangentlab.numerics.distances import Points
from tangentlab.numerics.neighbours import TREE_FEATURES, nearest_others, nearest_others_by
from tangentlab.numerics.principal import (
    Eigenpairs,
    eigenpairs,
    principal_axes,
    principal_coordinates,
)

T = TypeVar("T")

FEW = 1300  # samples, up to which a matrix over all pairs of them repays itself


@dataclass(frozen=True)
class Shape:
    """All that a default or a check may know of the data: counts, and no sample."""

    n_samples: int
    n_features: int
    class_sizes: tuple[int, ...] = ()
    image: tuple[int, int] | None = None

    @property
    def n_classes(self) -> int:
        return len(self.class_sizes)

    @property
    def n_unlabelled(self) -> int:
        return self.n_samples - sum(self.class_sizes) if self.class_sizes else 0

    @property
    def labelled(self) -> "Shape":
        """Without the unlabelled samples."""
        return replace(self, n_samples=self.n_samples - self.n_unlabelled)

    @property
    def rank(self) -> int:
        """The most directions in which the samples can vary."""
        return min(self.n_samples - 1, self.n_features)


@dataclass(eq=False)
class Training:
    """Samples, and their classes numbered from 0 without gaps; −1 marks a sample that has none.

    `eigenpairs` and `graph` are computed when first needed, unless a stage has stored them;
    `reduced_graphs` holds the stored graphs of the PCA coordinates, by their `graph_name`.
    `upcoming` lists the values of each setting that a grid will go on to ask for.
    `rough`: the fit only helps to choose, so a method may learn from a part of its patches.
    """

    samples: Array
    labels: Ints | None = None
    image: tuple[int, int] | None = None
    eigenpairs: Eigenpairs | None = None
    graph: Ints | None = None
    reduced_graphs: dict[str, Ints] = field(default_factory=dict)
    search: str = "exact"
    upcoming: dict[str, list[Any]] = field(default_factory=dict)
    rough: bool = False
    _latest: dict[Hashable, tuple[Hashable, Any]] = field(default_factory=dict, init=False)

    @property
    def shape(self) -> Shape:
        sizes = () if self.labels is None else tuple(np.bincount(self.labels + 1)[1:].tolist())
        return Shape(len(self.samples), self.samples.shape[1], sizes, self.image)

    @property
    def classes(self) -> Ints:
        """The labels, for a method that cannot do without."""
        if self.labels is None:
            raise InputError("this method needs labels, and the data has none. Give labels.")
        return self.labels

    @property
    def unlabelled(self) -> Ints:
        return np.flatnonzero(self.classes < 0)

    def gallery(self, rows: Array) -> tuple[Array, Ints]:
        """Of a row for each sample, those of the labelled ones; and their labels."""
        known = self.classes >= 0
        return (rows, self.classes) if known.all() else (rows[known], self.classes[known])

    def shared(self, work: Callable[..., T], *args: Hashable) -> T:
        """`work(self, *args)`, kept until `work` is asked for with other arguments."""
        if work not in self._latest or self._latest[work][0] != args:
            self._latest.pop(work, None)
            self._latest[work] = args, work(self, *args)
        return self._latest[work][1]

    def of_samples(self, work: Callable[[Array], T]) -> T:
        """`work(samples)`, shared."""
        return self.shared(_of_samples, work)

    def wanted(self, setting: str, value: int) -> tuple[int, ...]:
        """`value`, and the others of this setting that are coming, ascending."""
        return tuple(sorted({value, *self.upcoming.get(setting, [])}))

    def principal(self, pca: float | None) -> Linear:
        """The principal axes for a count, a share of variance, or None for all.

        There are fewer than a count asks for where the samples vary in fewer directions.
        """
        if self.eigenpairs is None or self.eigenpairs.size_for(pca) is None:
            self.eigenpairs = eigenpairs(self.samples, pca)
        size = self.eigenpairs.size_for(pca)
        assert size is not None
        return principal_axes(self.samples, self.eigenpairs, size)

    def reduced(self, pca: float | None, search: str = "exact") -> tuple[Linear, "Training"]:
        """The PCA step, and the training set in its coordinates."""
        counts = [size for size in (pca, *self.upcoming.get("pca", [])) if isinstance(size, int)]
        axes, coordinates = self.shared(_reduced, max(counts) if isinstance(pca, int) else pca)
        if isinstance(pca, int):
            axes, coordinates = axes.head(pca), np.ascontiguousarray(coordinates[:, :pca])
        reduced = Training(coordinates, self.labels, search=search, rough=self.rough)
        reduced.upcoming, reduced.graph = self.upcoming, self.reduced_graphs.get(reduced.graph_name)
        return axes, reduced

    @property
    def graph_name(self) -> str:
        return f"{self.samples.shape[1]}-{self.search}"

    @cached_property
    def squares(self) -> Array:
        """The squared distances between the samples, which should be `FEW`."""
        return Points(self.samples).among_themselves()

    def neighbours(self, k: int) -> Ints:
        """Each sample's k nearest others, nearest first: (n_samples, k)."""
        others = len(self.samples) - 1
        if k > others:
            raise InputError(
                f"n_neighbors is too large for {len(self.samples)} training samples. "
                f"Use at most {others}."
            )
        if self.graph is None or self.graph.shape[1] < k:
            self.graph = self._searched(min(self.wanted("n_neighbors", k)[-1], others))
        return self.graph[:, :k]

    def _searched(self, k: int) -> Ints:
        if self.search != "exact":
            from tangentlab.numerics.approximate import approximate_others

            return approximate_others(self.samples, k)
        if len(self.samples) <= FEW and self.samples.shape[1] > TREE_FEATURES:
            return nearest_others_by(self.squares, k)
        return nearest_others(self.samples, k)


def _reduced(training: Training, pca: float | None) -> tuple[Linear, Array]:
    axes = training.principal(pca)
    assert training.eigenpairs is not None
    return axes, principal_coordinates(training.samples, training.eigenpairs, axes)


def _of_samples(training: Training, work: Callable[[Array], T]) -> T:
    return work(training.samples)
