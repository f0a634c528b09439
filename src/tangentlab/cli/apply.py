"""`tangentlab predict` and `tangentlab transform`."""

import sys
from typing import Any

from tangentlab.csv_output import write_rows
from tangentlab.errors import located
from tangentlab.model.file import load


def predict(model: str, inputs: list[str], **reading: Any) -> None:
    trained = load(model)
    for number, (names, features) in enumerate(trained.batches(inputs, **reading)):
        classes, margins = trained.answer(features)
        if number == 0:
            write_rows(sys.stdout, [["sample", "predicted", "score"]])
        write_rows(sys.stdout, zip(names, classes.tolist(), margins.tolist(), strict=True))


def transform(model: str, inputs: list[str], **reading: Any) -> None:
    trained = load(model)
    for number, (names, features) in enumerate(trained.batches(inputs, **reading)):
        with located(model):
            points = trained.coordinates(features).tolist()
        if number == 0:
            write_rows(sys.stdout, [["sample", *(f"y{n + 1}" for n in range(len(points[0])))]])
        write_rows(sys.stdout, ([name, *point] for name, point in zip(names, points, strict=True)))
