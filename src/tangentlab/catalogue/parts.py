"""The names under which files hold what was learned, and the class that each stands for.

A name is part of the model format, and never changes. Its class may move or be renamed.
A part that only one method or step has needs no line: it is named for that one's declaration.
"""

FORMAT_1 = {
    "crc.Collaboration": "methods.reconstruction.crc.Collaboration",
    "images.NearestByColumns": "methods.image.images.NearestByColumns",
    "images.Sided": "methods.image.images.Sided",
    "kernel_pca_2d.RowWise": "methods.image.kernel_pca_2d.RowWise",
    "kernel_ridge.Indicators": "methods.discriminant.kernel_ridge.Indicators",
    "kernels.Centres": "numerics.kernels.Centres",
    "kernels.Radial": "numerics.kernels.Radial",
    "learned.Linear": "numerics.learned.Linear",
    "learned.Recogniser": "fitting.recogniser.Recogniser",
    "learned.Standardise": "prepare.scaling.Standardise",
    "ltsa.Charts": "methods.alignment.ltsa.Charts",
    "ltsa.Patches": "methods.alignment.ltsa.Patches",
    "matching.Nearest": "fitting.matching.Nearest",
    "modular_pca.Modules": "methods.image.modular_pca.Modules",
    "modular_pca.NearestMean": "methods.image.modular_pca.NearestMean",
    "ndane.Manifolds": "methods.reconstruction.ndane.Manifolds",
    "nearest_manifold.LocalPlanes": "methods.reconstruction.nearest_manifold.LocalPlanes",
    "polynomial.Polynomial": "methods.reconstruction.polynomial.Polynomial",
    "principal.Spectrum": "numerics.principal.Eigenpairs",
    "super_resolution.Shrink": "methods.image.super_resolution.Shrink",
}
PARTS = FORMAT_1 | {
    "tables.Fill": "prepare.tables.Fill",
    "tables.OneHot": "prepare.tables.OneHot",
    "kernels.L1Centres": "numerics.kernels.L1Centres",
    "kernels.RankedCentres": "numerics.kernels.RankedCentres",
    "recipe.Step": "prepare.recipe.Step",
}
