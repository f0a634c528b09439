"""The nearest neighbour, and the subspaces that need no labels."""

from tangentlab.estimators.base import LinearProjection, MethodEstimator, Projection, Recognition


class Baseline(Recognition):
    """The nearest neighbour on the features as they are, by "euclidean" or "cosine" `metric`.

    match: a class is as far as its "nearest" member, or as its "mean".
    """

    metric: str = "euclidean"
    match: str = "nearest"


class PCA(LinearProjection):
    """Principal component analysis: eigenfaces.

    n_components: None: every direction in which the samples vary, up to 200.

    components_: (n_components, n_features)
    mean_: (n_features,)
    eigenvalues_: (n_components,), the variance along each component.
    """

    n_components: int | None = None


class KPCA(Projection):
    """Kernel PCA with a Gaussian kernel (Schölkopf, Smola and Müller 1998).

    n_components: None: 100, where there are more samples than that.
    gamma: the kernel is exp(−gamma · squared distance / its mean over the training samples).
    """

    n_components: int | None = None
    gamma: float = 1.0

    _keeps_samples = True


class MappedLLE(MethodEstimator):
    """The parameters of LLE, and of the Gaussian map that places any sample in it.

    n_components: LLE's coordinates. None: 40, or half of the samples.
    n_neighbors: LLE's neighbours. None: 20, or half of the samples.
    gamma: the kernel is exp(−gamma · squared distance / its mean over the training samples).
    ridge: added to the kernel's diagonal. With 0 the map meets every training sample exactly.
    """

    n_components: int | None = None
    n_neighbors: int | None = None
    gamma: float = 1.0
    ridge: float = 0.001


class MLA(MappedLLE, Projection):
    """Locally linear embedding, with a Gaussian map for new samples. Parameters: `MappedLLE`."""

    _keeps_samples = True
