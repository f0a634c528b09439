"""From a sample's distances to the classes, the probability of each."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from tangentlab.numerics import Array, Ints

SHARPNESSES = np.geomspace(0.5, 200, 50)
FLOORS = (0.0, 1.0, 10.0)
POWERS = (0.0, 2.0)
FADES = (0.0, 0.5, 1.0)
DOUBTS = (0.0, 0.03, 0.1, 0.3)


@dataclass(frozen=True)
class Calibration:
    """p ∝ (distance / its mean over the classes + floor) ^ −sharpness, with the share `doubt`
    spread evenly. Ratios carry over from one fit to another, and leave a sample that is far from
    every class sure of none.

    Where the mean is below `reach`, a small step makes a large ratio. So the sharpness is cut by
    (mean / reach) ^ `power`, which at 2 gives the odds of Gaussian classes.

    fade: taken off the log-odds for each place that a class lies behind the second.
    held_out: how many samples it was fitted to. With none, it is uncalibrated.
    """

    sharpness: float = 8.0
    floor: float = 0.0
    doubt: float = 0.0
    reach: float = 1.0
    power: float = 0.0
    fade: float = 0.0
    held_out: int = 0

    def probabilities(self, distances: Array) -> Array:
        """Returns (n_samples, n_classes)."""
        odds = np.exp(self.sharpness * self._logs(distances) - self.fade * _places(distances))
        shares = odds / odds.sum(axis=1, keepdims=True)
        return (1 - self.doubt) * shares + self.doubt / distances.shape[1]

    def _logs(self, distances: Array) -> Array:
        """Of each class's odds against the nearest, at a sharpness of one."""
        mean = np.maximum(distances.mean(axis=1, keepdims=True), 1e-300)
        logs = np.log(np.maximum(distances / mean + self.floor, 1e-300))
        cut = (np.minimum(mean, self.reach) / self.reach) ** self.power
        return cut * (logs.min(axis=1, keepdims=True) - logs)

    @classmethod
    def fit(cls, distances: Array, truth: Ints) -> "Calibration":
        """The most likely one. As in Platt's scaling, it allows for one more miss than was seen."""
        count, n_classes = distances.shape
        miss, own = 1 / (count + 2), (np.arange(count), truth)
        reach = float(np.quantile(distances.mean(axis=1), 0.9)) or 1.0
        faded = np.exp(np.maximum(-np.multiply.outer(FADES, _places(distances)), -350))
        doubts, found = np.reshape(DOUBTS, (-1, 1)), {}
        for floor, power in product(FLOORS, POWERS):
            logs = cls(floor=floor, reach=reach, power=power)._logs(distances)
            for sharpness in (SHARPNESSES * (1 + floor)).tolist():
                odds = np.exp(np.maximum(sharpness * logs, -350))
                sure = odds[own] * faded[:, *own] / np.einsum("nc,fnc->fn", odds, faded)
                right = np.minimum((1 - doubts) * sure[:, None] + doubts / n_classes, 1 - 1e-15)
                likelihoods = ((1 - miss) * np.log(right) + miss * np.log(1 - right)).mean(axis=2)
                for (fade, doubt), each in zip(
                    product(FADES, DOUBTS), likelihoods.flat, strict=True
                ):
                    found[sharpness, floor, doubt, reach, power, fade] = each
        return cls(*max(found, key=found.__getitem__), count)


def _places(distances: Array) -> Ints:
    """How far behind the second each class ranks."""
    return np.maximum(distances.argsort(axis=1, kind="stable").argsort(axis=1) - 1, 0)
