"""A method between its PCA step and its matching."""

from types import ModuleType

import numpy as np

from tangentlab.catalogue.methods import MATCHING
from tangentlab.catalogue.values import Settings
from tangentlab.fitting.classes import class_means
from tangentlab.fitting.matching import Nearest
from tangentlab.fitting.recogniser import Recogniser
from tangentlab.fitting.training import Training
from tangentlab.numerics import Array, Linear, serial_blas


def pca_step(training: Training, settings: Settings) -> tuple[Linear | None, Training]:
    """`pca=None` keeps every direction, which only centres and rotates the samples."""
    if "pca" not in settings:
        return None, training
    return training.reduced(settings["pca"], settings.get("search", "exact"))


def method_step(method: ModuleType, reduced: Training, settings: Settings) -> Recogniser:
    own = {
        name: value for name, value in settings.items() if name not in ("pca", "search", *MATCHING)
    }
    return Recogniser.of(method.fit(reduced, **own))


def is_matched(training: Training, settings: Settings) -> bool:
    return "metric" in settings and training.labels is not None


def matcher(embedded: Array, training: Training, settings: Settings) -> Nearest:
    """embedded: the coordinates of the training samples."""
    gallery, labels = training.gallery(embedded)
    if settings.get("match") == "mean":
        gallery, labels = class_means(gallery, labels), np.unique(labels)
    return Nearest(gallery, labels, settings["metric"])


def matching_step(fitted: Recogniser, reduced: Training, settings: Settings) -> Recogniser:
    if not is_matched(reduced, settings):
        return fitted
    return Recogniser(fitted.steps, matcher(fitted.transform(reduced.samples), reduced, settings))


@serial_blas
def learn(method: ModuleType, training: Training, settings: Settings) -> Recogniser:
    """All three steps, for one choice of settings."""
    axes, reduced = pca_step(training, settings)
    return matching_step(method_step(method, reduced, settings), reduced, settings).after_axes(axes)
