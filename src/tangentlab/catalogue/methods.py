"""The methods that a configuration can name."""

from tangentlab.catalogue.specs import MethodSpec
from tangentlab.catalogue.values import (
    COUNT,
    NOT_NEGATIVE,
    POSITIVE,
    UP_TO_ONE,
    Check,
    at_least,
    class_path,
    flag,
    one_of,
    pca_size,
)

Checks = dict[str, Check]

DIMENSION: Checks = {"n_components": COUNT}
NEIGHBOURS: Checks = {"n_neighbors": COUNT}
MATCHING: Checks = {"metric": one_of("euclidean", "cosine"), "match": one_of("nearest", "mean")}
PCA: Checks = {"pca": pca_size}
GAMMA: Checks = {"gamma": POSITIVE}
RIDGE: Checks = {"ridge": NOT_NEGATIVE}
SUBSPACE = DIMENSION | MATCHING
SEARCH: Checks = {"search": one_of("exact", "approximate")}
GRAPH = PCA | NEIGHBOURS | SUBSPACE | SEARCH
DIRECTIONS: Checks = {"orthogonal": flag, "unit_length": flag}
PATCHES = GRAPH | {"include_self": flag}
EDGES = GRAPH | DIRECTIONS | {"supervised": flag}
MAPPED_LLE = NEIGHBOURS | DIMENSION | GAMMA | RIDGE
KERNEL: Checks = {
    "kernel": one_of("gaussian", "l1", "l1_ranked"),
    "balanced": flag,
    "equal_priors": flag,
}
TANGENTS: Checks = {"n_tangents": at_least(0), "alignment": NOT_NEGATIVE, "orthogonal": flag}
POLYNOMIAL: Checks = {
    "n_neighbors": at_least(1, "auto"),
    "degree": at_least(0),
    "reconstruct_training": flag,
    "max_variance": UP_TO_ONE,
}
GUESSES: Checks = {
    "alignment": NOT_NEGATIVE,
    "laplacian": NOT_NEGATIVE,
    "ridge": POSITIVE,
    "rounds": at_least(0),
    "by_angle": flag,
}
BOTH = ("pca", "graph")
SEMI = "semi_lltsa"

# fmt: off
METHODS = {spec.name: spec for spec in [
    MethodSpec("baseline", "methods.subspace.baseline", MATCHING, "Baseline"),
    MethodSpec("pca", "methods.subspace.pca", SUBSPACE, "PCA", projects=True, stages=("pca",),
               unlabelled=True),
    MethodSpec("kpca", "methods.subspace.kpca", SUBSPACE | GAMMA, "KPCA",
               projects=True, dense=True, unlabelled=True),
    MethodSpec("mla", "methods.subspace.mla", MAPPED_LLE | MATCHING, "MLA",
               projects=True, dense=True, unlabelled=True),

    MethodSpec("lltsa", "methods.alignment.lltsa", PATCHES | RIDGE | DIRECTIONS, "LLTSA",
               projects=True, stages=BOTH, unlabelled=True),
    MethodSpec("ltsa", "methods.alignment.ltsa", PATCHES, "LTSA", projects=True, stages=BOTH,
               unlabelled=True),
    MethodSpec("lpp", "methods.graph.lpp", EDGES, "LPP", projects=True, stages=BOTH,
               unlabelled=True),
    MethodSpec("npe", "methods.graph.npe", EDGES, "NPE", projects=True, stages=BOTH,
               unlabelled=True),

    MethodSpec("lda", "methods.discriminant.lda", PCA | SUBSPACE, "LDA",
               projects=True, stages=("pca",)),
    MethodSpec("dcv", "methods.discriminant.dcv", MATCHING, "DCV", projects=True),
    MethodSpec("dlltsa", "methods.discriminant.dlltsa", NEIGHBOURS | TANGENTS | RIDGE | SUBSPACE,
               "DLLTSA", projects=True),
    MethodSpec(SEMI, "methods.discriminant.semi_lltsa", PCA | NEIGHBOURS | SEARCH | GUESSES,
               "SemiLLTSA", projects=True, stages=BOTH, unlabelled=True, sparse=True),
    MethodSpec("shrinkage_lda", "methods.discriminant.shrinkage_lda",
               SUBSPACE | {"shrinkage": UP_TO_ONE}, "ShrinkageLDA", projects=True),
    MethodSpec("kernel_ridge", "methods.discriminant.kernel_ridge", KERNEL | GAMMA | RIDGE,
               "KernelRidge", dense=True),

    MethodSpec("modular_pca", "methods.image.modular_pca", DIMENSION | {"blocks": COUNT},
               "ModularPCA", projects=True, unlabelled=True),
    MethodSpec("2dpca", "methods.image.pca_2d", DIMENSION, "TwoDPCA", projects=True,
               unlabelled=True),
    MethodSpec("b2dpca", "methods.image.bilateral_pca_2d", DIMENSION, "B2DPCA", projects=True,
               unlabelled=True),
    MethodSpec("k2dpca", "methods.image.kernel_pca_2d", DIMENSION | GAMMA | {"landmarks": COUNT},
               "K2DPCA", projects=True, unlabelled=True),
    MethodSpec("super_resolution", "methods.image.super_resolution",
               DIMENSION | GAMMA | RIDGE | {"factor": COUNT}, "SuperResolution",
               projects=True, dense=True, unlabelled=True),

    MethodSpec("ndane", "methods.reconstruction.ndane", POLYNOMIAL | RIDGE, "NDANE"),
    MethodSpec("crc", "methods.reconstruction.crc", {"ridge": POSITIVE}, "CRC"),
    MethodSpec("nearest_manifold", "methods.reconstruction.nearest_manifold", MAPPED_LLE,
               "NearestManifold", dense=True),

    MethodSpec("estimator", "methods.borrowed", {"estimator": class_path} | MATCHING, kept=False),
    MethodSpec("auto", "evaluation.auto", estimator="Auto", chooses=True),
]}
# fmt: on
