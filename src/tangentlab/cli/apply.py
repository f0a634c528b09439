"""`tangentlab predict` and `tangentlab transform`."""

import sys
from typing import Any

from tangentlab.csv_output import write_rows
from tangentlab.errors import located
from tangentlab.model.file import load
from tangentlab.model.trained import UNCALIBRATED


def predict(
    model: str,
    inputs: list[str],
    probabilities: bool = False,
    windows: bool = False,
    **reading: Any,
) -> None:
    trained = load(model)
    if probabilities and not trained.calibration.held_out:
        print(UNCALIBRATED, file=sys.stderr)
    for number, found in enumerate(trained.verdicts(inputs, windows, **reading)):
        columns = [found.names, found.answers.tolist(), found.margins.tolist()]
        if probabilities:
            columns += found.probabilities().T.tolist()
        if number == 0:
            classes = trained.classes if probabilities else []
            write_rows(sys.stdout, [["sample", "predicted", "score", *classes]])
        write_rows(sys.stdout, zip(*columns, strict=True))


def transform(model: str, inputs: list[str], **reading: Any) -> None:
    trained = load(model)
    for number, (names, features) in enumerate(trained.batches(inputs, **reading)):
        with located(model):
            points = trained.coordinates(features).tolist()
        if number == 0:
            write_rows(sys.stdout, [["sample", *(f"y{n + 1}" for n in range(len(points[0])))]])
        write_rows(sys.stdout, ([name, *point] for name, point in zip(names, points, strict=True)))
