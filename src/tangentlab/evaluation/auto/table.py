"""What `auto` tries on tables."""

from tangentlab.catalogue.values import Settings
from tangentlab.data.kinds.table import Table
from tangentlab.evaluation.auto import KERNEL_SAMPLES, SCATTER_SIDE, Contenders, by_likeness
from tangentlab.fitting import Shape
from tangentlab.prepare.recipe import Recipe


def outlines(kind: Table, n_samples: int) -> list[Settings]:
    return [{"normalize": "standard"}, {"normalize": "none"}]


def contenders(recipe: Recipe, shape: Shape) -> Contenders:
    if shape.n_samples <= KERNEL_SAMPLES:
        yield "kernel_ridge", {}
    if shape.rank <= SCATTER_SIDE:
        yield "shrinkage_lda", {"shrinkage": [0.3, 0.03, 0.7]}
        yield "dlltsa", {"ridge": [0.3]}
    yield from by_likeness(shape)
