"""scikit-learn classes over `tangentlab.methods`, in the same families."""

from tangentlab.estimators.alignment import LLTSA, LTSA
from tangentlab.estimators.auto import Auto
from tangentlab.estimators.discriminant import (
    DCV,
    DLLTSA,
    LDA,
    KernelRidge,
    SemiLLTSA,
    ShrinkageLDA,
)
from tangentlab.estimators.graph import LPP, NPE
from tangentlab.estimators.image import B2DPCA, K2DPCA, ModularPCA, SuperResolution, TwoDPCA
from tangentlab.estimators.reconstruction import CRC, NDANE, NearestManifold
from tangentlab.estimators.subspace import KPCA, MLA, PCA, Baseline
