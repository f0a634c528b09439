"""Nearest neighbour on the features as they are."""

from tangentlab.fitting import Grid, Recogniser, Shape, Training


def grid(shape: Shape, given: Grid) -> Grid:
    return {"metric": ["euclidean"]}


def fit(training: Training) -> Recogniser:
    return Recogniser()
