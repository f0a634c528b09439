"""Nearest neighbour on the features as they are."""

from tangentlab.catalogue.values import Grid
from tangentlab.fitting.recogniser import Recogniser
from tangentlab.fitting.training import Shape, Training


def grid(shape: Shape, given: Grid) -> Grid:
    return {"metric": ["euclidean"]} | given


def fit(training: Training) -> Recogniser:
    return Recogniser()
