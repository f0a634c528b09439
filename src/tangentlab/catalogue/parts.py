"""The names under which files hold what was learned, and the class that each stands for.

A name is part of the model format, and never changes. Its class may move or be renamed.
"""

PARTS = {
    "crc.Collaboration": "methods.crc.Collaboration",
    "images.NearestByColumns": "methods.images.NearestByColumns",
    "images.Sided": "methods.images.Sided",
    "kernel_pca_2d.RowWise": "methods.kernel_pca_2d.RowWise",
    "kernel_ridge.Indicators": "methods.kernel_ridge.Indicators",
    "kernels.Centres": "methods.kernels.Centres",
    "kernels.Radial": "methods.kernels.Radial",
    "learned.Linear": "methods.learned.Linear",
    "learned.Recogniser": "methods.learned.Recogniser",
    "learned.Standardise": "methods.learned.Standardise",
    "ltsa.Charts": "methods.ltsa.Charts",
    "ltsa.Patches": "methods.ltsa.Patches",
    "matching.Nearest": "methods.matching.Nearest",
    "modular_pca.Modules": "methods.modular_pca.Modules",
    "modular_pca.NearestMean": "methods.modular_pca.NearestMean",
    "ndane.Manifolds": "methods.ndane.Manifolds",
    "nearest_manifold.LocalPlanes": "methods.nearest_manifold.LocalPlanes",
    "polynomial.Polynomial": "methods.polynomial.Polynomial",
    "principal.Spectrum": "methods.principal.Spectrum",
    "super_resolution.Shrink": "methods.super_resolution.Shrink",
}
