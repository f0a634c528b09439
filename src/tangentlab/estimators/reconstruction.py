"""The classifiers that reconstruct a sample."""

from typing import Self

from numpy.typing import ArrayLike
from sklearn.utils import Tags

from tangentlab.estimators.base import Recognition
from tangentlab.estimators.subspace import MappedLLE
from tangentlab.fitting import Grid, Training
from tangentlab.methods.reconstruction import ndane
from tangentlab.numerics import Array


class NDANE(Recognition):
    """Neighbourhood dependent approximation by nonlinear embedding (Alex, Asari and Mathew 2011).

    Each class reconstructs a sample as a polynomial in its nearest members, feature by feature.
    The class that comes closest wins.

    n_neighbors, degree: None: the paper's 5 and 2, or less where the polynomial's 1 + n_neighbors ·
        degree terms would be more than half of the features. n_neighbors="auto" takes k from how
        well the training samples reconstruct each other.
    reconstruct_training: replace each training sample by its reconstruction, as published. False is
        often better.
    ridge: penalty on each weighted term's squared length. The residuals include it.
    max_variance: divide a class into sub-manifolds until each has at most this share of its
        variance.

    classes_: (n_classes,)
    n_neighbors_, degree_: the values in use. Degree 0, the default below four features, is the
        nearest neighbour.
    """

    n_neighbors: int | str | None = None
    degree: int | None = None
    reconstruct_training: bool = True
    ridge: float = 0.0
    max_variance: float = 1.0

    def _defaults(self, training: Training, given: Grid) -> Grid:
        (asked,), (degree,) = (given.get(name, [None]) for name in ("n_neighbors", "degree"))
        n_features = training.shared(ndane.distinct_features)
        k, degree = ndane.default_settings(n_features, None if asked == "auto" else asked, degree)
        return {"n_neighbors": [min(k, max(training.shape.class_sizes))], "degree": [degree]}

    @property
    def _manifolds(self) -> ndane.Manifolds:
        assert isinstance(self._recogniser.classifier, ndane.Manifolds)
        return self._recogniser.classifier

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        super().fit(X, y)
        self.n_neighbors_, self.degree_ = self._manifolds.n_neighbors, self.settings_["degree"]
        return self

    def residuals(self, X: ArrayLike) -> Array:
        """Euclidean distance from each sample to each class's reconstruction of it."""
        return self._distances(X)

    def reconstruct(self, X: ArrayLike) -> Array:
        """Each sample as its predicted class reconstructs it."""
        samples = self._checked(X)
        return self._manifolds.reconstruct(samples)


class CRC(Recognition):
    """Collaborative representation (Zhang, Yang and Feng 2011), on samples of unit length."""

    ridge: float = 0.01

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True  # in two dimensions any class spans every sample
        return tags


class NearestManifold(MappedLLE, Recognition):
    """MLA, then the class whose plane through its three nearest members comes closest.

    Parameters: `MappedLLE`.
    """
