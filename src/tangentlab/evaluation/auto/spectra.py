"""What `auto` tries on spectra."""

from tangentlab.catalogue.values import Settings
from tangentlab.data.kinds.spectra import Spectra
from tangentlab.evaluation.auto import KERNEL_SAMPLES, SCATTER_SIDE, Contenders
from tangentlab.fitting import Shape
from tangentlab.prepare.recipe import Recipe


def outlines(kind: Spectra, n_samples: int) -> list[Settings]:
    return [{"scatter": "snv", "derivative": 1}, {"scatter": "snv"}, {"derivative": 1}, {}]


def contenders(recipe: Recipe, shape: Shape) -> Contenders:
    """Classes of spectra often differ in directions of tiny variance, which damping would hide."""
    if shape.rank <= SCATTER_SIDE:
        yield "shrinkage_lda", {"shrinkage": [0.3, 0.03, 3e-3, 3e-4]}
    if shape.n_samples <= KERNEL_SAMPLES:
        yield "kernel_ridge", {"gamma": [0.25, 0.03], "ridge": [0.01, 1e-4, 1e-6]}
    yield "baseline", {}
