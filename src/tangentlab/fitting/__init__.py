"""What stands around every method: its training set, its grid, its PCA step and its matching."""

from tangentlab.catalogue.values import Grid, Settings
from tangentlab.fitting.classes import check_classes, class_means, very_unequal
from tangentlab.fitting.grids import (
    check_at_most,
    check_dimension,
    check_rank,
    feasible,
    graph_grid,
    within,
)
from tangentlab.fitting.matching import METRICS, Nearest, by_class
from tangentlab.fitting.pipeline import learn
from tangentlab.fitting.recogniser import Recogniser, closest, decisions, strangeness
from tangentlab.fitting.training import Shape, Training
