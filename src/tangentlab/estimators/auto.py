"""The workflow's `auto`, on samples that are in memory."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_consistent_length, column_or_1d
from sklearn.utils.validation import check_is_fitted, validate_data

from tangentlab.catalogue.values import image_size
from tangentlab.config.source import Source
from tangentlab.config.split import SplitRule
from tangentlab.data.dataset import Dataset, Index, numbered
from tangentlab.data.read.memory import training_set
from tangentlab.errors import InputError, located
from tangentlab.estimators.base import encoded
from tangentlab.evaluation.candidates import recipes_of, search_of
from tangentlab.evaluation.copies import identities
from tangentlab.evaluation.features import Features
from tangentlab.evaluation.few_labels import choose
from tangentlab.evaluation.folds import folds_of
from tangentlab.evaluation.memory import check_memory
from tangentlab.evaluation.splits import Splitter
from tangentlab.fitting import decisions
from tangentlab.model.file import save
from tangentlab.model.training import Kept, train
from tangentlab.numerics import Array


@dataclass(eq=False, repr=False)
class Auto(ClassifierMixin, BaseEstimator):
    """Chooses the preprocessing, the method and its settings by cross-validation.

    X is an array of rows, a data frame, images along an array's first axis, or a list of images.
    The label −1 marks an unlabelled sample.

    image_shape: (height, width) where each row is an image, or "none" where it only looks like one.
    random_state: the seed of the inner folds.

    best_params_: dict, what was chosen. best_score_: its share of right answers in those folds.
    notes_: what was found in the data, such as categories and filled cells.
    model_: the `Model`.
    """

    image_shape: tuple[int, int] | str | None = None
    random_state: int = 0

    def fit(self, X: Any, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """groups: a name for each sample. Those that share one stay on one side of every fold."""
        if y is None:
            raise InputError("Auto requires y to be passed, but the target y is None.")
        X, labels = self._checked(X, reset=True), column_or_1d(y, warn=True)
        check_consistent_length(X, labels, groups)
        self.classes_, numbers = encoded(labels, expects_unlabelled=True)
        names = np.array([*_names(self.classes_), ""])[numbers].tolist()
        index = Index(numbered(len(labels)), names, None if groups is None else _names(groups))
        dataset = training_set(X, index, Source(image_shape=self._shape()))
        kept = _trained(dataset, SplitRule(seed=self.random_state))
        self.model_, self.notes_ = kept.model, dataset.index.notes
        self.best_params_, self.best_score_ = kept.model.params, kept.score
        return self

    def _shape(self) -> Any:
        if (shape := self.image_shape) in (None, "none"):
            return shape
        with located("image_shape"):
            return image_size("x".join(map(str, np.atleast_1d(np.asarray(shape)))))

    def _checked(self, X: Any, reset: bool) -> Any:
        """Images and frames are the readers' to check. A model finds a frame's columns by name."""
        if hasattr(X, "columns"):
            return validate_data(self, X, skip_check_array=True) if reset else X
        listed = isinstance(X, list | tuple) and len(X) > 0
        if (np.ndim(X[0]) + 1 if listed else getattr(X, "ndim", 0)) > 2:
            return X
        return validate_data(self, X, reset=reset, ensure_all_finite="allow-nan")

    @property
    def _columns(self) -> list[int]:
        """The model sorts its classes as names, and scikit-learn as values."""
        place = {name: at for at, name in enumerate(self.model_.classes)}
        return [place[name] for name in _names(self.classes_)]

    def predict(self, X: Any) -> NDArray[Any]:
        """The class of each sample."""
        check_is_fitted(self)
        place = {name: at for at, name in enumerate(_names(self.classes_))}
        return self.classes_[[place[name] for name in self.model_.predict(self._checked(X, False))]]

    def predict_proba(self, X: Any) -> Array:
        """(n_samples, n_classes), calibrated on the inner folds' held-out samples."""
        check_is_fitted(self)
        return self.model_.predict_proba(self._checked(X, reset=False))[:, self._columns]

    def decision_function(self, X: Any) -> Array:
        """Each class's log-odds against the likeliest other. With two classes, the second's."""
        return decisions(-np.log(np.maximum(self.predict_proba(X), 1e-300)))

    def save(self, path: str | PathLike[str]) -> None:
        """Write a model file, which `tangentlab predict` and `tangentlab.load` read."""
        check_is_fitted(self)
        save(self.model_, Path(path))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.three_d_array = True
        return tags


def _names(values: ArrayLike) -> list[str]:
    return list(map(str, np.asarray(values).tolist()))


def _trained(dataset: Dataset, rule: SplitRule) -> Kept:
    """The stages from `preprocess` to `train`, without their files."""
    samples, index = dataset.samples, dataset.index
    splitter = Splitter(index, rule, identities([samples], dataset.kind, index.encoded_labels()[1]))
    split, recipes = splitter.final(len(index)), recipes_of("auto", dataset.kind, {}, len(index))
    features = Features.of(samples, recipes, splitter.labels)
    search = search_of("auto", {}, recipes, shapes := features.shapes(split))
    check_memory(search, shapes, None)
    folds = folds_of(features, split)
    (validation,) = choose([folds], search.candidates)
    return train("auto", search.candidates, validation, *folds, splitter.classes)
