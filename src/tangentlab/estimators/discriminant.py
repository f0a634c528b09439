"""The discriminant methods. A projection's `metric` is for `predict`: None takes what suits it."""

from tangentlab.estimators.base import Discriminant, Recognition


class LDA(Discriminant):
    """Fisherfaces: PCA, then discriminant analysis (Belhumeur, Hespanha and Kriegman 1997).

    n_components: None: one less than the classes, or what the PCA step leaves.
    pca: what the PCA step keeps: a count, a share of the variance, or with None everything. "auto"
        keeps half of n_samples − n_classes, up to 200.

    components_: (n_components, n_features)
    mean_: (n_features,)
    """

    n_components: int | None = None
    pca: float | str | None = "auto"
    metric: str | None = None


class DCV(Discriminant):
    """Discriminative common vectors (Cevikalp, Neamtu, Wilkes and Barkana 2005).

    With more features than samples, all training samples of a class map to one point.

    components_: (n_classes − 1, n_features), orthonormal.
    mean_: (n_features,)
    eigenvalues_: (n_classes − 1,), the scatter of the common vectors along each component.
    """

    metric: str | None = None


class DLLTSA(Discriminant):
    """Discriminant LLTSA: Fisher's criterion with the alignment of each class's tangent spaces.

    n_components: None: one fewer than the classes, which is the most.
    n_neighbors: samples in a patch, all of one class. None: n_tangents + 2, which is the least.
    n_tangents: dimension of the tangent spaces.
    alignment, ridge: weights of the alignment term and of the identity, beside the within-class
        scatter's 1.
    orthogonal: find orthonormal directions, one after another.
    """

    n_components: int | None = None
    n_neighbors: int | None = None
    n_tangents: int = 1
    alignment: float = 1.0
    ridge: float = 0.3
    orthogonal: bool = False
    metric: str | None = None


class SemiLLTSA(Discriminant):
    """Discriminant LLTSA that learns from unlabelled samples too. Their label is −1.

    pca: what the PCA step keeps. "auto": a third of n_samples, from 100 to 200.
    n_neighbors: samples in a patch.
    alignment, laplacian: weights of the two graph terms, beside the within-class scatter's 1.
    rounds: of self-training.
    ridge, by_angle: the weight of the identity, and whether class means are matched by cosine.
        None: 0.15 and True from 100 features on, and otherwise 10 and False.

    components_: (n_classes − 1, n_features)
    mean_: (n_features,)
    """

    pca: float | str | None = "auto"
    n_neighbors: int = 3
    alignment: float = 2.0
    laplacian: float = 2.0
    rounds: int = 10
    ridge: float | None = None
    by_angle: bool | None = None
    search: str = "exact"


class ShrinkageLDA(Discriminant):
    """LDA whose within-class scatter is moved the share `shrinkage` of the way to a sphere."""

    n_components: int | None = None
    shrinkage: float = 0.3
    metric: str | None = None


class KernelRidge(Recognition):
    """Ridge regression of the class indicators with a kernel: a least-squares SVM.

    gamma: in units of one over the mean of the kernel's distance between training samples.
    kernel: exp(−gamma · distance), by the squared distance if "gaussian", or by the "l1" distance.
        "l1_ranked" first adds each value's rank to it, which suits skewed features.
    balanced: give each class the same weight in the fit, whatever its size.
    equal_priors: fit as usual, and then give each class the same constant term.
    """

    gamma: float = 1.0
    ridge: float = 0.1
    kernel: str = "gaussian"
    balanced: bool = False
    equal_priors: bool = False
