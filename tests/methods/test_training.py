import gc
import weakref

import pytest
from helpers import blobs

from tangentlab.catalogue.methods import METHODS
from tangentlab.fitting.grids import feasible
from tangentlab.fitting.pipeline import learn
from tangentlab.fitting.training import Training


@pytest.mark.parametrize("name", [s.name for s in METHODS.values() if s.kept and not s.chooses])
def test_a_folds_arrays_are_freed_without_waiting_for_the_garbage_collector(name):
    method, training = METHODS[name].load(), Training(*blobs(), (5, 4))
    gc.disable()
    try:
        learn(method, training, feasible(method, training.shape, {})[0][0])
        alive = weakref.ref(training)
        del training
        assert alive() is None
    finally:
        gc.enable()
