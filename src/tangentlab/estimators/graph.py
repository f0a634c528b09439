"""LPP and NPE."""

from sklearn.utils import Tags

from tangentlab.estimators.base import LinearProjection, parameters


@parameters
class GraphProjection(LinearProjection):
    """n_components, n_neighbors, pca, orthogonal and search are as in `LLTSA`.

    supervised : take a sample's neighbours from its own class.
    unit_length : scale each direction to length one, not to unit scatter.
    """

    n_components: int = 2
    n_neighbors: int | None = None
    pca: float | str | None = "auto"
    supervised: bool = False
    orthogonal: bool = False
    unit_length: bool = True
    search: str = "exact"

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = bool(self.supervised)
        return tags


class LPP(GraphProjection):
    """Locality preserving projections (He and Niyogi 2003). Parameters: `GraphProjection`."""


class NPE(GraphProjection):
    """Neighbourhood preserving embedding (He et al. 2005). Parameters: `GraphProjection`."""
