"""What `auto` tries on tables."""

from tangentlab.catalogue.values import Grid, Settings
from tangentlab.data.kinds.table import Table
from tangentlab.evaluation.auto import SCATTER_SIDE, Contenders, by_likeness
from tangentlab.fitting import Shape, very_unequal
from tangentlab.prepare.recipe import Recipe

L1: Grid = {"kernel": ["l1_ranked"]}
# A rare class has much weight on few samples, which a sharper fit would only learn by heart.
SMOOTH: Grid = {"gamma": [0.25], "ridge": [1.0, 10.0]}
# By the most training samples that they suit, as a fit's time grows with the cube of their number.
KERNELS: dict[int, list[Grid]] = {
    1000: [
        L1 | {"gamma": [1.0], "ridge": [0.3, 1.0]},
        L1 | {"gamma": [3.0, 0.25], "ridge": [1.0, 0.1]},
        {"gamma": [1.0, 0.25], "ridge": [0.1, 1.0, 0.01]},
    ],
    5000: [L1 | {"gamma": [1.0], "ridge": [0.1, 1.0]}, {"gamma": [1.0], "ridge": [0.1]}, SMOOTH],
}


def outlines(kind: Table, n_samples: int) -> list[Settings]:
    return [{"normalize": "standard"}, {"normalize": "none"}]


def contenders(recipe: Recipe, shape: Shape) -> Contenders:
    is_unequal = very_unequal(shape.class_sizes)
    for grid in next((grids for most, grids in KERNELS.items() if shape.n_samples <= most), []):
        if is_unequal:
            # A sharp kernel meets each sample whatever its weight, so there weights do little.
            evening = "equal_priors" if "kernel" in grid else "balanced"
            yield "kernel_ridge", grid | {evening: [True]}
        elif grid is not SMOOTH:
            yield "kernel_ridge", grid
    if shape.rank <= SCATTER_SIDE:
        shrinkages = {"shrinkage": [0.3, 0.03, 0.7]}
        yield "shrinkage_lda", shrinkages | {"match": ["mean"], "metric": ["euclidean"]}
        yield "shrinkage_lda", shrinkages
        yield "dlltsa", {"ridge": [0.3]}
    yield from by_likeness(shape)
