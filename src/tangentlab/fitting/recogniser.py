"""Everything that a fit has learned, and how its distances become an answer."""

from dataclasses import replace

import numpy as np

from tangentlab.numerics import Array, Classifier, Embedding, Ints, Learned, Linear

TIED = 1e-9
UNKNOWN = -1


class Recogniser(Embedding, Classifier):
    """Embeddings, one after another, and then a classifier. Unlabelled data gets none.

    threshold: a sample whose `strangeness` reaches it belongs to no known class.
    absolute: whether distances have a scale of their own, so that strangeness is the least one.
    """

    steps: tuple[Embedding, ...] = ()
    classifier: Classifier | None = None
    threshold: float | None = None
    absolute: bool | None = None

    @classmethod
    def of(cls, learned: Learned) -> "Recogniser":
        if isinstance(learned, Recogniser):
            return learned
        if isinstance(learned, Embedding):
            return cls((learned,))
        assert isinstance(learned, Classifier)
        return cls((), learned)

    def after(self, *first: Embedding) -> "Recogniser":
        return replace(self, steps=(*first, *self.steps))

    def after_axes(self, axes: Linear | None) -> "Recogniser":
        """Put the PCA step in front. Two linear maps in a row become one."""
        match axes, self.steps:
            case Linear(), (Linear() as second, *rest) if not second.mean.any():
                both = Linear(axes.mean, second.components @ axes.components, second.eigenvalues)
                return replace(self, steps=(both, *rest))
        return self.after(axes) if axes else self

    def transform(self, samples: Array) -> Array:
        for step in self.steps:
            samples = step.transform(samples)
        return samples

    def distances(self, samples: Array) -> Array:
        assert self.classifier is not None
        return self.classifier.distances(self.transform(samples))

    def answer(self, distances: Array) -> Ints:
        """Each sample's class, or UNKNOWN."""
        nearest = closest(distances)
        if self.threshold is not None:
            nearest[self.strangeness(distances) >= self.threshold] = UNKNOWN
        return nearest

    def strangeness(self, distances: Array) -> Array:
        return distances.min(axis=1) if self.absolute else strangeness(distances)


def closest(distances: Array) -> Ints:
    """Each row's nearest class. Of classes that differ only by rounding, the first."""
    least = distances.min(axis=1, keepdims=True)
    return np.argmax(distances <= least + TIED * np.abs(least), axis=1)


def margins(distances: Array) -> Array:
    """How much farther the second class is than the first."""
    if distances.shape[1] == 1:
        return np.full(len(distances), np.inf)
    two = np.partition(distances, 1, axis=1)
    return two[:, 1] - two[:, 0]


def decisions(distances: Array) -> Array:
    """Each class's margin over the nearest other, laid out as by scikit-learn."""
    if distances.shape[1] <= 2:
        return distances[:, 0] - distances[:, -1]
    least, second = np.partition(distances, 1, axis=1)[:, :2, None].swapaxes(0, 1)
    return np.where(distances == least, second, least) - distances


def strangeness(distances: Array) -> Array:
    """The nearest class's distance over the next one's: near 1 where no class stands out.

    A ratio has no scale, so a threshold on it carries over from one fit to another.
    """
    two = np.partition(distances, 1, axis=1)
    return np.divide(two[:, 0], two[:, 1], out=np.ones(len(two)), where=two[:, 1] > 0)
