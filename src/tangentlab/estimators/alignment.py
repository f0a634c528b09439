"""LLTSA and LTSA."""

from tangentlab.estimators.base import LinearProjection, Projection


class LLTSA(LinearProjection):
    """Linear local tangent space alignment (Zhang, Yang, Zhao and Ge 2007).

    n_components: dimension d of the tangent spaces and of the result.
    n_neighbors: samples in a patch, at least d + 2. None: 1.5 d + 9, where the data has as many.
    pca: what the PCA step keeps: a count, a share of the variance, or with None everything. "auto"
        keeps about one direction for three samples, and more than d.
    include_self: whether a sample is a member of its own patch.
    ridge: added to the constraint, in units of its mean variance. Keeps out directions of noise.
    orthogonal: find orthonormal directions, one after another.
    unit_length: scale each direction to length one, not to unit scatter as the paper's constraint
        does.
    search: how neighbours are found. Exact search takes quadratic time; the other needs Faiss.

    components_: (n_components, n_features), with the PCA step folded in.
    mean_: (n_features,)
    eigenvalues_: (n_components,), ascending: the λ of the paper's eq. 9.
    settings_: dict, the parameters with their defaults filled in.
    """

    n_components: int = 2
    n_neighbors: int | None = None
    pca: float | str | None = "auto"
    include_self: bool = True
    ridge: float = 0.0
    orthogonal: bool = False
    unit_length: bool = False
    search: str = "exact"


class LTSA(Projection):
    """Local tangent space alignment (Zhang and Zha 2004).

    A training sample is transformed to its own coordinates, and a new one through the affine
    map of its nearest training sample's patch.

    n_components: dimension d of the tangent spaces and of the result.
    n_neighbors: samples in a patch, at least d + 2. None: 1.5 d + 9, where the data has as many.
    pca: what the PCA step keeps, as for LLTSA.
    include_self: whether a sample is a member of its own patch. In scikit-learn's LTSA it is not.
    search: how neighbours are found, as for LLTSA.
    """

    n_components: int = 2
    n_neighbors: int | None = None
    pca: float | str | None = "auto"
    include_self: bool = True
    search: str = "exact"
