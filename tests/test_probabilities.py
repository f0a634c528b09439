import numpy as np
import pytest
from helpers import ROOT, blobs
from sklearn.calibration import CalibratedClassifierCV
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import cross_validate

import tangentlab
from tangentlab.catalogue.methods import METHODS
from tangentlab.cli import main

ESTIMATORS = [getattr(tangentlab, spec.estimator) for spec in METHODS.values() if spec.estimator]


@pytest.mark.parametrize("spread", [1.5, 3, 50])
def test_confidence_is_how_often_the_answer_is_right(spread):
    X, y = blobs(4, 1000, 10, spread)
    model = tangentlab.Auto().fit(X[::3], y[::3])
    new = np.arange(len(y)) % 3 > 0
    confidence, right = model.predict_proba(X[new]).max(axis=1), model.predict(X[new]) == y[new]
    for half in np.array_split(confidence.argsort(), 2):
        assert confidence[half].mean() == pytest.approx(right[half].mean(), abs=0.05)


def test_a_sample_far_from_every_class_is_less_sure_than_real_ones(random):
    X, y = blobs(4, 40)
    model = tangentlab.Auto().fit(X[::2], y[::2])
    real, noise = (
        model.predict_proba(rows).max(axis=1)
        for rows in (X[1::2], 30 * random.normal(size=(80, 20)))
    )
    assert np.median(noise) < np.quantile(real, 0.1)


def test_with_nothing_held_out_they_are_called_uncalibrated(tmp_path, capsys):
    X, y = blobs(size=1)
    model = tangentlab.Auto().fit(X, y)
    with pytest.warns(UserWarning, match="uncalibrated"):
        np.testing.assert_allclose(model.predict_proba(X).sum(axis=1), 1)
    kept = ROOT / "tests/models"
    assert main(["predict", f"{kept}/format-1.h5", f"{kept}/format-1.csv", "--probabilities"]) == 0
    assert "uncalibrated" in capsys.readouterr().err


@pytest.mark.parametrize("cls", [cls for cls in ESTIMATORS if hasattr(cls, "predict")])
def test_every_classifier_ranks_by_its_decision_function(cls):
    X, y = blobs(2, 16, 64, spread=0.3)
    scores = cross_validate(cls(), X, y, scoring=["roc_auc", "accuracy"], cv=2)
    assert scores["test_roc_auc"].mean() >= max(0.6, scores["test_accuracy"].mean() - 0.1)
    X, y = blobs(3, 16, 64, spread=0.3)
    calibrated = CalibratedClassifierCV(cls(), cv=2).fit(X[::2], y[::2])
    assert roc_auc_score(y[1::2], calibrated.predict_proba(X[1::2]), multi_class="ovr") > 0.6
