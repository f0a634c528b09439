"""What the workflow needs of every comparison method."""

import subprocess
import sys

import numpy as np
import pytest
from helpers import blobs, one_experiment, write_images

from tangentlab.catalogue.methods import METHODS
from tangentlab.errors import InputError
from tangentlab.fitting.grids import feasible
from tangentlab.fitting.pipeline import learn
from tangentlab.fitting.training import Training
from tangentlab.model import hdf5, parts

NAMES = [name for name, spec in METHODS.items() if spec.kept and not spec.chooses]
SUPERVISED = {"lda", "dcv", "dlltsa", "shrinkage_lda", "kernel_ridge"}
SUPERVISED |= {"ndane", "crc", "nearest_manifold", "semi_lltsa"}
SIZE = (10, 8)
ALL, LABELS = blobs(size=16, n_features=80)
X, y, NEW = ALL[::2], LABELS[::2], ALL[1::2]


def by_default(name, training):
    method = METHODS[name].load()
    return learn(method, training, feasible(method, training.shape, {})[0][0])


@pytest.mark.parametrize("name", NAMES)
def test_a_stored_model_gives_the_same_distances(name, tmp_path):
    model = by_default(name, Training(X, y, SIZE))
    with hdf5.create(tmp_path / "model.h5") as file:
        parts.put(file, "model", model, X)
    with hdf5.read(tmp_path / "model.h5") as file:
        distances = parts.get(file["model"], lambda: X).distances(NEW)
    np.testing.assert_allclose(distances, model.distances(NEW), atol=1e-10)
    assert distances.min() >= 0


def test_applying_a_stored_model_needs_neither_scipy_nor_scikit_learn(tmp_path):
    with hdf5.create(tmp_path / "models.h5") as file:
        for name in NAMES:
            parts.put(file, name, by_default(name, Training(X, y, SIZE)))
    script = """
import sys
sys.modules.update(scipy=None, sklearn=None)
import numpy as np
from tangentlab.model import hdf5, parts
for node in hdf5.read("models.h5").values():
    print(parts.get(node).distances(np.ones((1, 80))).shape)
"""
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert printed.splitlines() == ["(1, 4)"] * len(NAMES)


@pytest.mark.parametrize("name", NAMES)
def test_without_labels_a_method_embeds_or_asks_for_them(name):
    if name in SUPERVISED:
        with pytest.raises(InputError, match="Give labels"):
            by_default(name, Training(X, None, SIZE))
    else:
        model = by_default(name, Training(X, None, SIZE))
        assert model.classifier is None
        assert model.transform(NEW).std(axis=0).min() > 0


@pytest.mark.parametrize("name", NAMES)
def test_sharing_work_within_a_grid_changes_no_result(name):
    method, shared = METHODS[name].load(), Training(X, y, SIZE)
    candidates, _ = feasible(method, shared.shape, {})
    shared.upcoming = method.grid(shared.shape, {})
    for settings in candidates:
        alone = learn(method, Training(X, y, SIZE), settings).distances(NEW)
        np.testing.assert_allclose(learn(method, shared, settings).distances(NEW), alone, atol=1e-6)


@pytest.mark.parametrize("per_class", [2, 3, 8])
@pytest.mark.parametrize("name", [name for name in NAMES if "graph" not in METHODS[name].stages])
def test_every_default_candidate_can_be_fitted_in_an_inner_fold(name, per_class):
    method, place = METHODS[name].load(), np.arange(len(X)) % 8
    outer, inner = (Training(X[place < n], y[place < n], SIZE) for n in (per_class, per_class - 1))
    for settings in feasible(method, outer.shape, {})[0]:
        assert np.isfinite(learn(method, inner, settings).distances(NEW)).all()


@pytest.mark.slow
def test_the_workflow_runs_every_method_with_its_defaults(project):
    write_images(project.folder / "faces", size=10, shape=(16, 12))
    project.configure(one_experiment("faces", {name: {} for name in NAMES}))
    project.run()
    accuracies = project.accuracies()
    assert set(accuracies) == set(NAMES)
    assert min(accuracies.values()) > 80
