"""LPP and NPE."""

from tangentlab.estimators.base import LinearProjection


class GraphProjection(LinearProjection):
    """n_components, n_neighbors, pca, orthogonal and search are as in `LLTSA`.

    supervised: take a sample's neighbours from its own class.
    unit_length: scale each direction to length one, not to unit scatter.
    """

    n_components: int = 2
    n_neighbors: int | None = None
    pca: float | str | None = "auto"
    supervised: bool = False
    orthogonal: bool = False
    unit_length: bool = True
    search: str = "exact"

    @property
    def _needs_labels(self) -> bool:  # type: ignore[override]
        return bool(self.supervised)


class LPP(GraphProjection):
    """Locality preserving projections (He and Niyogi 2003). Parameters: `GraphProjection`."""


class NPE(GraphProjection):
    """Neighbourhood preserving embedding (He et al. 2005). Parameters: `GraphProjection`."""
