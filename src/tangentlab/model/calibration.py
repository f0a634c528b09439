"""From a sample's distances to the classes, the probability of each."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from tangentlab.numerics import Array, Ints

SHARPNESSES = np.geomspace(0.1, 300, 40)
FLOORS = (0.0, 0.1, 1.0, 10.0)
DOUBTS = (0.0, 0.01, 0.03, 0.1, 0.3)


@dataclass(frozen=True)
class Calibration:
    """p ∝ (distance / its mean over the classes + floor) ^ −sharpness, with the share `doubt`
    spread evenly. Only ratios count, so it carries over from one fit to another, and a sample that
    is far from every class is sure of none.

    held_out: how many samples it was fitted to. With none, it is uncalibrated.
    """

    sharpness: float = 8.0
    floor: float = 0.0
    doubt: float = 0.0
    held_out: int = 0

    def probabilities(self, distances: Array) -> Array:
        """Returns (n_samples, n_classes)."""
        ratios = distances / np.maximum(distances.mean(axis=1, keepdims=True), 1e-300)
        logs = -self.sharpness * np.log(np.maximum(ratios + self.floor, 1e-300))
        odds = np.exp(logs - logs.max(axis=1, keepdims=True))
        shares = odds / odds.sum(axis=1, keepdims=True)
        return (1 - self.doubt) * shares + self.doubt / distances.shape[1]

    @classmethod
    def fit(cls, distances: Array, truth: Ints) -> "Calibration":
        """The most likely one. As in Platt's scaling, it allows for one more miss than was seen."""
        count, n_classes = distances.shape
        miss, found = 1 / (count + 2), {}
        for sharpness, floor in product(SHARPNESSES.tolist(), FLOORS):
            sharpness *= 1 + floor
            sure = cls(sharpness, floor).probabilities(distances)[np.arange(count), truth]
            for doubt in DOUBTS:
                right = np.clip((1 - doubt) * sure + doubt / n_classes, 1e-300, 1 - 1e-15)
                likelihood = (1 - miss) * np.log(right) + miss * np.log1p(-right)
                found[cls(sharpness, floor, doubt, count)] = likelihood.mean()
        return max(found, key=found.__getitem__)
