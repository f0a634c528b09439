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
        miss, places, found = 1 / (count + 2), _places(distances), {}
        reach = float(np.quantile(distances.mean(axis=1), 0.9)) or 1.0
        for floor, power in product(FLOORS, POWERS):
            logs = cls(floor=floor, reach=reach, power=power)._logs(distances)
            for sharpness, fade in product((SHARPNESSES * (1 + floor)).tolist(), FADES):
                odds = np.exp(np.maximum(sharpness * logs - fade * places, -700))
                sure = odds[np.arange(count), truth] / odds.sum(axis=1)
                for doubt in DOUBTS:
                    right = np.minimum((1 - doubt) * sure + doubt / n_classes, 1 - 1e-15)
                    likelihood = (1 - miss) * np.log(right) + miss * np.log1p(-right)
                    found[sharpness, floor, doubt, reach, power, fade] = likelihood.mean()
        return cls(*max(found, key=found.__getitem__), count)


def _places(distances: Array) -> Ints:
    """How far behind the second each class ranks."""
    return np.maximum(distances.argsort(axis=1, kind="stable").argsort(axis=1) - 1, 0)
