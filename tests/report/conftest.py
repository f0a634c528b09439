import numpy as np
import pytest
from helpers import one_experiment

from tangentlab.config.parse import parse
from tangentlab.config.source import Source
from tangentlab.data.dataset import Index
from tangentlab.data.kinds.images import Images
from tangentlab.evaluation.candidates import Candidate, Search
from tangentlab.evaluation.results import Outcome, Result
from tangentlab.evaluation.splits import Split
from tangentlab.prepare.recipe import Recipe
from tangentlab.report.content import ExperimentResults, ShownDataset, Trained

LABELS = np.repeat([0, 1, 2], 8)
GRID = [{"n_neighbors": k, "n_components": d} for k in (5, 9) for d in (2, 3)]
TRAIN, TEST = np.flatnonzero(np.arange(24) % 2 == 0), np.flatnonzero(np.arange(24) % 2)


def _outcome(errors, method, open_set):
    """The first `errors` of the twelve test samples are taken for the next class."""
    wrong = np.arange(12) < errors
    grid = np.array([[0.5, 0.5], [0.8, 0.8], [0.6, 0.6], [0.7, 0.7]])
    extra = {
        "threshold": 0.5,
        "strangeness": np.repeat([0.2, 0.7], [9, 3]),
        "unknown_strangeness": np.array([0.1, 0.5, 0.8, 0.9]),
    }
    return Outcome(
        chosen=0,
        inner_scores=np.full(4, np.nan),
        failures={"3": "singular matrix"},
        seconds=0.01,
        scores=np.full(2, 1 - errors / 12),
        grid=grid * np.nan if method == "auto" else grid,
        predicted=(LABELS[TEST] + wrong) % 3,
        rank=1 + wrong,
        **(extra if open_set else {}),
    )


@pytest.fixture(scope="session")
def experiment():
    """Builds an experiment on 24 images from {name: (method, errors in each split)}."""

    def build(entries, name="e", classes="abc", source=None, **settings):
        images = np.random.default_rng(0).random((24, 6, 5))
        index = Index([f"i{n}" for n in range(24)], [classes[n] for n in LABELS])
        results, trained = [], {}
        for entry, (method, errors) in entries.items():
            extra = {"method": "lda"} if method == "auto" else {}
            search = Search([Candidate(0, method, p, p | extra) for p in GRID], {"too small": 2})
            outcomes = [_outcome(count, method, "open_set" in settings) for count in errors]
            results.append(Result(entry, method, search, outcomes))
            plain = Recipe(Images(6, 5), Images(6, 5).defaults())
            trained[entry] = Trained(GRID[0], 0.1, plain, images[:2], images[:, 0, :2])
        methods = {entry: {"method": method} for entry, (method, _) in entries.items()}
        return ExperimentResults(
            name=name,
            settings=parse(one_experiment("x", **({"methods": methods} | settings))).experiments[
                "e"
            ],
            datasets=[ShownDataset("data", Source(**source or {}), "c0ffee", index, Images(6, 5))],
            index=index,
            read=lambda rows: [images[row] for row in rows],
            identities=np.array([0, 0, *range(2, 24)]),
            splits=[Split(TRAIN, TEST, np.arange(12) % 2)] * len(errors),
            results=results,
            trained=trained,
        )

    return build
