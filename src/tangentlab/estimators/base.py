"""What the estimators share: checking input, and filling in defaults as the workflow does."""

import inspect
import math
from dataclasses import dataclass
from typing import Any, Self, dataclass_transform

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import (
    BaseEstimator,
    ClassifierMixin,
    ClassNamePrefixFeaturesOutMixin,
    TransformerMixin,
)
from sklearn.exceptions import NotFittedError
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from tangentlab.catalogue.methods import METHODS, SEMI
from tangentlab.catalogue.specs import MethodSpec
from tangentlab.errors import InputError, located
from tangentlab.fitting import Grid, Recogniser, Training, closest, decisions, feasible, learn
from tangentlab.numerics import Array, Ints, Linear

SPECS = {spec.estimator: spec for spec in METHODS.values()}


def encoded(y: NDArray[Any], expects_unlabelled: bool) -> tuple[NDArray[Any], Ints]:
    """The classes, and each sample's number among them, or −1 where its label is −1.

    But labels that are signs are all classes: −1 and 1, and 0 too unless some are expected to lack.
    """
    known = y != -1
    check_classification_targets(y[known] if known.any() else y)
    if set(y[known].tolist()) <= ({1} if expects_unlabelled else {0, 1}):
        known[:] = True
    labels = np.full(len(y), -1)
    classes, labels[known] = np.unique(y[known], return_inverse=True)
    return classes, labels


@dataclass_transform()
class MethodEstimator(BaseEstimator):
    """Its parameters are the settings of the method whose declaration names its class."""

    _keeps_samples = False  # if so it keeps a copy, which the caller cannot then change
    _needs_labels = False

    def __init_subclass__(cls, **options: Any) -> None:
        """Annotated fields become the `__init__` that scikit-learn expects."""
        if cls.__module__.startswith(__package__) and inspect.get_annotations(cls):
            dataclass(eq=False, repr=False)(cls)
        super().__init_subclass__(**options)

    def _image(self, n_features: int) -> tuple[int, int] | None:
        return None

    @property
    def _spec(self) -> MethodSpec:
        return next(SPECS[cls.__name__] for cls in type(self).__mro__ if cls.__name__ in SPECS)

    def _given(self) -> Grid:
        """None means a default, but for `pca`, where "auto" does."""
        given = {}
        for name, check in self._spec.settings.items():
            if (value := getattr(self, name, None)) is not None or name == "pca":
                with located(name):
                    given[name] = [check(value.item() if isinstance(value, np.generic) else value)]
        return given

    def _defaults(self, training: Training, given: Grid) -> Grid:
        """Where they are not the first values of the workflow's grid."""
        return {}

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        """Learn from X, of shape (n_samples, n_features), and its labels if the method uses any."""
        method, given = self._spec.load(), self._given()
        self.__dict__.pop("classes_", None)
        labels: Ints | None = None
        form = {"dtype": np.float64, "order": "C", "copy": self._keeps_samples}
        if self._needs_labels or (y is not None and isinstance(self, ClassifierMixin)):
            samples, y = validate_data(self, X, y, **form)
            self.classes_, labels = encoded(np.asarray(y), self._spec.name == SEMI)
            if not self._spec.unlabelled and labels.min() < 0:
                samples, labels = samples[labels >= 0], labels[labels >= 0]
        else:
            samples = validate_data(self, X, **form)
        training = Training(samples, labels, self._image(samples.shape[1]))
        settings = feasible(method, training.shape, self._defaults(training, given) | given)[0][0]
        if not hasattr(self, "predict"):
            settings.pop("metric", None)
        self._recogniser: Recogniser = learn(method, training, settings)
        self.settings_ = settings | ({"image_shape": training.image} if training.image else {})
        return self

    def _checked(self, X: ArrayLike) -> Array:
        check_is_fitted(self)
        return validate_data(self, X, dtype=np.float64, order="C", reset=False)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = self._needs_labels
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_recogniser")


class Projection(ClassNamePrefixFeaturesOutMixin, TransformerMixin, MethodEstimator):
    """A method that gives samples new coordinates."""

    def transform(self, X: ArrayLike) -> Array:
        """The coordinates of X: (n_samples, n_components)."""
        samples = self._checked(X)
        return self._recogniser.transform(samples)

    @property
    def _n_features_out(self) -> int:
        return self._recogniser.transform(np.zeros((1, self.n_features_in_))).shape[1]


class LinearProjection(Projection):
    """A projection with `transform(X) == (X - mean_) @ components_.T`."""

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        super().fit(X, y)
        (linear,) = self._recogniser.steps
        assert isinstance(linear, Linear)
        self.mean_, self.components_ = linear.mean, linear.components
        self.eigenvalues_ = linear.eigenvalues
        return self


class Matching(MethodEstimator):
    """A method that assigns a sample to the class at the least distance."""

    _needs_labels = True

    def _distances(self, X: ArrayLike) -> Array:
        samples = self._checked(X)
        return self._recogniser.distances(samples)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The class of each sample."""
        nearest = closest(self._distances(X))
        return self.classes_[nearest]

    def decision_function(self, X: ArrayLike) -> Array:
        """How much nearer each class is than the nearest other. With two classes, the second's."""
        return decisions(self._distances(X))


class Recognition(ClassifierMixin, Matching):
    """A classifier that keeps its training samples."""

    _keeps_samples = True


class Discriminant(ClassifierMixin, Matching, LinearProjection):
    """A linear projection that learns from labels, and matches by `metric` after it."""


class ImageRecognition(Recognition, Projection):
    """A method on images, one in each row of X, that both projects and has its own matching.
    Fitted without labels, it can only transform.

    `image_shape` is (height, width). None: a square if the features make one, else one column.
    """

    _keeps_samples = _needs_labels = False

    def _image(self, n_features: int) -> tuple[int, int]:
        size = self.get_params()["image_shape"]
        if size is None:
            side = math.isqrt(n_features)
            return (side, side) if side * side == n_features else (n_features, 1)
        if np.shape(size) == (2,) and all(
            isinstance(side, int | np.integer) and side > 0 for side in size
        ):
            return int(size[0]), int(size[1])
        raise InputError(
            f"image_shape={size} is not a size. Give (height, width), such as (32, 32)."
        )

    def _distances(self, X: ArrayLike) -> Array:
        if not hasattr(self, "classes_"):
            raise NotFittedError(f"{type(self).__name__} has no classes. Call fit with labels.")
        return super()._distances(X)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = False
        return tags
