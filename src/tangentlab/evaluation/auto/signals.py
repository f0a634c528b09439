"""What `auto` tries on windows of signals."""

from tangentlab.catalogue.values import Settings
from tangentlab.data.kinds.signals import Signals
from tangentlab.evaluation.auto import KERNEL_SAMPLES, SCATTER_SIDE, Contenders, by_likeness
from tangentlab.fitting import Shape
from tangentlab.prepare.recipe import Recipe
from tangentlab.prepare.signals import usual_segment


def outlines(kind: Signals, n_samples: int) -> list[Settings]:
    """Only the statistics know a signal's level, and only its points know when a thing happens."""
    usual = usual_segment(kind.window)
    lengths = usual, max(4, usual // 4), min(4 * usual, kind.window)
    others = ["statistics", "pixels"] if kind.ready_cut else ["statistics"]
    return [
        *({"segment": length} for length in lengths),
        *({"features": features, "normalize": "standard"} for features in others),
    ]


def contenders(recipe: Recipe, shape: Shape) -> Contenders:
    if shape.n_samples <= KERNEL_SAMPLES:
        yield "kernel_ridge", {"gamma": [1.0], "ridge": [0.1]}
    if shape.rank <= SCATTER_SIDE:
        yield "shrinkage_lda", {"shrinkage": [0.7, 0.3, 0.03]}
    if recipe["features"] == "pixels":
        yield from by_likeness(shape)
    elif shape.rank > SCATTER_SIDE:
        yield "baseline", {}
