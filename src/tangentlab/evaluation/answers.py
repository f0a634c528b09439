"""What the fits to one training set make of held-out samples, with shared work done once."""

from collections.abc import Iterable
from types import ModuleType
from typing import Any

from tangentlab.fitting import Recogniser, Settings, Training
from tangentlab.fitting.pipeline import is_matched, matcher
from tangentlab.numerics import Array, Linear


class Answers:
    """An answer is the distances to the classes or, without labels, the coordinates."""

    def __init__(self, training: Training, queries: Array) -> None:
        self._training, self._queries = training, queries
        self._distances: dict[Any, Array] = {}
        self._latest: tuple[Recogniser, Array, Array] | None = None

    def expecting(
        self, fits: Iterable[tuple[int, Recogniser]], method: ModuleType
    ) -> Iterable[tuple[int, Recogniser]]:
        """The same fits. Where their method can, it has answered for all of them at once."""
        if hasattr(method, "distances_together"):
            fits = list(fits)
            classifiers = [fitted.classifier for _, fitted in fits]
            found = method.distances_together(classifiers, self._queries)
            self._distances = dict(zip(classifiers, found, strict=True))
        return fits

    def of(self, fitted: Recogniser, settings: Settings) -> Array:
        if is_matched(self._training, settings):
            gallery, queries = self._embedded(fitted)
            return matcher(gallery, self._training, settings).distances(queries)
        if self._training.labels is None:
            return fitted.transform(self._queries)
        if fitted.classifier in self._distances:
            return self._distances[fitted.classifier]
        return fitted.distances(self._queries)

    def _embedded(self, fitted: Recogniser) -> tuple[Array, Array]:
        if self._latest:
            latest, gallery, queries = self._latest
            match fitted.steps, latest.steps:
                case _ if fitted is latest:
                    return gallery, queries
                case (Linear() as fewer,), (Linear() as more,) if fewer.is_head_of(more):
                    return gallery[:, : len(fewer.components)], queries[:, : len(fewer.components)]
        gallery, queries = map(fitted.transform, (self._training.samples, self._queries))
        self._latest = fitted, gallery, queries
        return gallery, queries
