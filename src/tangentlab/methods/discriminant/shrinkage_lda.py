"""Linear discriminant analysis with the within-class scatter shrunk towards a sphere."""

from tangentlab.fitting import Grid, Shape, Training
from tangentlab.methods.discriminant import fisher
from tangentlab.numerics import Linear

check, memory = fisher.check, fisher.memory


def grid(shape: Shape, given: Grid) -> Grid:
    return fisher.matching_grid(shape) | {"shrinkage": [0.3, 0.03, 0.1, 0.7]}


def fit(training: Training, shrinkage: float, n_components: int) -> Linear:
    return training.shared(_discriminants, shrinkage).head(n_components)


def _discriminants(training: Training, shrinkage: float) -> Linear:
    scatters = training.shared(fisher.class_scatters)
    return fisher.discriminants(scatters, (1 - shrinkage) * scatters.within, shrinkage)
