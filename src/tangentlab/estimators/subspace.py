"""The nearest neighbour, and the subspaces that need no labels."""

from tangentlab.estimators.base import (
    LinearProjection,
    MethodEstimator,
    Projection,
    Recognition,
    parameters,
)


@parameters
class Baseline(Recognition):
    """The nearest neighbour on the features as they are, by "euclidean" or "cosine" `metric`."""

    metric: str = "euclidean"


@parameters
class PCA(LinearProjection):
    """Principal component analysis: eigenfaces.

    Parameters
    ----------
    n_components : int or None
        None: every direction in which the samples vary, up to 200.

    Attributes
    ----------
    components_ : (n_components, n_features)
    mean_ : (n_features,)
    eigenvalues_ : (n_components,), the variance along each component.
    """

    n_components: int | None = None


@parameters
class KPCA(Projection):
    """Kernel PCA with a Gaussian kernel (Schölkopf, Smola and Müller 1998).

    Parameters
    ----------
    n_components : int or None
        None: 100, where there are more samples than that.
    gamma : float
        The kernel is exp(−gamma · squared distance / its mean over the training samples).
    """

    n_components: int | None = None
    gamma: float = 1.0

    _keeps_samples = True


@parameters
class MappedLLE(MethodEstimator):
    """The parameters of LLE, and of the Gaussian map that places any sample in it.

    Parameters
    ----------
    n_components : int or None
        LLE's coordinates. None: 40, or half of the samples.
    n_neighbors : int or None
        LLE's neighbours. None: 20, or half of the samples.
    gamma : float
        The kernel is exp(−gamma · squared distance / its mean over the training samples).
    ridge : float
        Added to the kernel's diagonal. With 0 the map meets every training sample exactly.
    """

    n_components: int | None = None
    n_neighbors: int | None = None
    gamma: float = 1.0
    ridge: float = 0.001


class MLA(MappedLLE, Projection):
    """Locally linear embedding, with a Gaussian map for new samples. Parameters: `MappedLLE`."""

    _keeps_samples = True
