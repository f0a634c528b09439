"""Any scikit-learn classifier or transformer, as a method. It is never written to a file."""

import sys
import traceback
from ast import literal_eval
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from tangentlab.errors import InputError
from tangentlab.fitting import METRICS, Grid, Shape, Training, check_classes
from tangentlab.numerics import Array, Classifier, Embedding, serial_scipy


@contextmanager
def _its_own_faults(name: str) -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        inside = place.filename != __file__ and not place.filename.startswith("<")
        where = f" (line {place.lineno} of {place.filename})" if inside else ""
        raise InputError(
            f"{name} raised {type(error).__name__}: {error}{where}. "
            "Correct its name, its params or its code."
        ) from None


def _made(estimator: str, params: str = "{}") -> Any:
    """Unless `params` says otherwise it is seeded, so that a run can be repeated."""
    if (here := str(Path.cwd())) not in sys.path:
        sys.path.append(here)
    module, _, name = estimator.rpartition(".")
    with _its_own_faults(estimator):
        made = getattr(import_module(module), name)(**literal_eval(params))
        if getattr(made, "random_state", 0) is None and "random_state" not in params:
            made.random_state = 0
    return made


def _classifies(made: Any) -> bool:
    """Some transformers, such as KMeans, also predict something that is no class."""
    from sklearn.base import is_classifier

    return is_classifier(made) if hasattr(made, "transform") else hasattr(made, "predict")


def grid(shape: Shape, given: Grid) -> Grid:
    made = _made(given["estimator"][0], given.get("params", ["{}"])[0])
    if not (_classifies(made) or hasattr(made, "transform")):
        raise InputError(
            f"{given['estimator'][0]} has neither predict nor transform, so it cannot be tested "
            "on new samples. Name a classifier or a transformer."
        )
    if not _classifies(made):
        return {"params": ["{}"], "metric": METRICS}
    if given.keys() & {"metric", "match"}:
        raise InputError("metric and match follow a transformer. Put its own under params.")
    check_classes(shape)
    return {"params": ["{}"]}


class Transformer(Embedding):
    name: str
    fitted: Any

    def transform(self, samples: Array) -> Array:
        with _its_own_faults(self.name), serial_scipy():
            found = self.fitted.transform(samples.copy())
            return np.asarray(found.toarray() if hasattr(found, "toarray") else found, dtype=float)


class Predictor(Classifier):
    """The class that it predicts is the nearest. Its scores, if it has any, order the others."""

    name: str
    fitted: Any
    n_classes: int

    def distances(self, samples: Array) -> Array:
        with _its_own_faults(self.name), serial_scipy():
            predicted = np.arange(len(samples)), self.fitted.predict(samples.copy())
            distances = 2 - self._beliefs(samples.copy())
            least = distances.min(axis=1)
            distances += 1e-6
            distances[predicted] = least
        return distances

    def _beliefs(self, samples: Array) -> Array:
        """From 0 to 1."""
        if hasattr(self.fitted, "decision_function"):
            scores = self.fitted.decision_function(samples)
            scores = np.column_stack([-scores, scores]) if scores.ndim == 1 else scores
            if scores.shape[1] == self.n_classes:
                return 0.5 + np.arctan(scores) / np.pi
        if hasattr(self.fitted, "predict_proba"):
            return self.fitted.predict_proba(samples)
        return np.zeros((len(samples), self.n_classes))


def fit(training: Training, estimator: str, params: str) -> Transformer | Predictor:
    """It gets copies, since other candidates share the samples and it may write into them."""
    made, labels = _made(estimator, params), training.labels
    with _its_own_faults(estimator), serial_scipy():
        made.fit(training.samples.copy(), None if labels is None else labels.copy())
    if _classifies(made):
        return Predictor(estimator, made, training.shape.n_classes)
    return Transformer(estimator, made)
