"""tangentlab beside its peers, in one run. A wrong result stops the benchmark."""

import json
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image
from scipy.stats import ortho_group
from sklearn.datasets import make_swiss_roll
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from benchmarks import datasets, peers
from benchmarks.harness import (
    ROOT,
    TANGENTLAB,
    duration,
    publish,
    read_table,
    run_workflow,
    shell,
    snakemake,
    timed,
)
from tangentlab import LLTSA, LPP, LTSA, NDANE, NPE
from tangentlab.numerics.arrays import Array
from tangentlab.stages.stored.splits import StoredSplits

Row = list[str]


def row(work: str, peer: str, ours: float, theirs: float, check: str, slower: bool = False) -> Row:
    ratio = f"{ours / theirs:.2f}× its time" if slower else f"**{theirs / ours:.1f}×**"
    return [work, duration(ours), peer, duration(theirs), ratio, check]


def projection(method: str, name: str, X: Array, k: int, d: int) -> Row:
    estimator = {"lltsa": LLTSA, "lpp": LPP, "npe": NPE}[method](d, k, pca=None)
    ours, _ = timed(lambda: estimator.fit(X))
    angle = peers.degrees_between(estimator.components_.T, peers.plain_projection(method, X, k, d))
    assert angle < 1e-6, angle
    work = f"`{method.upper()}.fit`, {name} (k {k}, d {d})"
    theirs = peers.tapkee_seconds(method, X, k, d)
    return row(work, "tapkee", ours, theirs, f"{angle:.0e}° from the equations")


def ltsa(name: str, X: Array, k: int, d: int) -> Row:
    estimator = LTSA(d, k, pca=None, include_self=False)
    ours, _ = timed(lambda: estimator.fit(X))
    theirs, expected = peers.scikit_learn_ltsa(X, k, d)
    # A graph in several pieces has no unique embedding, so compare what both minimise.
    errors = [peers.alignment_error(X, Y, k) for Y in (estimator.transform(X), expected)]
    assert errors[0] <= errors[1] * (1 + 1e-6) + 1e-12, errors
    work = f"`LTSA.fit`, {name} (k {k}, d {d})"
    return row(work, "scikit-learn", ours, theirs, "an alignment error no larger than the peer's")


def ndane() -> Row:
    X, y, queries, _ = datasets.face_task("yaleb", 30)
    fitted = NDANE(5, 2, reconstruct_training=False).fit(X, y)
    ours, _ = timed(lambda: fitted.predict(queries))
    theirs, expected = timed(lambda: peers.lstsq_residuals(X, y, queries, 5, 2))
    error = np.abs(fitted.residuals(queries) / expected - 1).max()
    assert error < 1e-6, error
    work = "`NDANE.predict`, Yale B, 30 training images (k 5)"
    return row(work, "a `lstsq` loop", ours, theirs, f"residuals within {error:.0e}")


def search(folder: Path) -> Row:
    grid = {
        "pca": [50, 60, 75],
        "n_neighbors": [47, 54, 61, 68, 75],
        "n_components": list(range(9, 46, 4)),
    }
    experiment = {
        "dataset": "orl",
        "split": {"files": str(datasets.split_folder("orl", 3)), "inner_folds": 3},
        "methods": {"lltsa": grid | {"metric": "cosine"}},
    }
    config = {
        "datasets": {"orl": {"path": str(datasets.FILES["orl"])}},
        "experiments": {"e": experiment},
    }
    ours = run_workflow(folder, config, "results/e/summary.csv")

    X, y = datasets.faces("orl")
    pipeline = make_pipeline(LLTSA(), KNeighborsClassifier(1, metric="cosine"))
    named = {f"lltsa__{name}": values for name, values in grid.items()}

    def searches() -> list[float]:
        scores = []
        for split in StoredSplits(next(folder.glob("results/cache/split/*.h5"))).numbered():
            folds = [
                (np.flatnonzero(split.fold != n), np.flatnonzero(split.fold == n)) for n in range(3)
            ]
            found = GridSearchCV(pipeline, named, cv=folds, n_jobs=2).fit(
                X[split.train], y[split.train]
            )
            found.predict(X[split.test])
            scores.append(100 * found.best_score_)
        return scores

    theirs, expected = timed(searches)
    scores = [float(each["inner_score"]) for each in read_table(folder / "results/e/choices.csv")]
    np.testing.assert_allclose(scores, expected, atol=1e-5)
    work = "the workflow up to `summary.csv`: ORL, 20 splits, LLTSA with 150 candidates"
    return row(work, "`GridSearchCV(n_jobs=2)`", ours, theirs, "the same best score in each split")


def prediction(folder: Path) -> Row:
    """With the model of the workflow that `search` has run."""
    snakemake(folder, "results/e/models/lltsa.h5")
    face = datasets.faces("orl")[0][123].reshape(32, 32)
    Image.fromarray(np.round(255 * face / face.max()).astype(np.uint8)).save(folder / "face.png")
    command = [TANGENTLAB, "predict", "results/e/models/lltsa.h5", "face.png"]
    ours, output = timed(lambda: shell(*command, cwd=folder))
    theirs, _ = timed(lambda: shell(sys.executable, "-c", "import numpy, h5py, PIL.Image"))
    assert "face.png,13," in output, output
    peer = "importing NumPy, h5py and Pillow"
    return row("`tangentlab predict`, one image", peer, ours, theirs, "the right person", True)


def nothing_to_do(folder: Path) -> Row:
    """The results stay in `folder`, so only the first benchmark waits for them."""
    (folder / "empty").mkdir(parents=True, exist_ok=True)
    (folder / "empty/Snakefile").touch()
    preset = ["--configfile", ROOT / "workflow/presets/lltsa-orl.yaml"]
    preset += ["--config", f"data_dir={json.dumps(str(datasets.DATA))}"]
    snakemake(folder, *preset)
    ours, output = timed(lambda: snakemake(folder, *preset), budget=10)
    theirs, _ = timed(lambda: snakemake(folder / "empty", snakefile=Path("Snakefile")), budget=10)
    assert "Nothing to be done" in output, output
    work = "a run with nothing to do, `lltsa-orl`"
    return row(work, "an empty Snakefile", ours, theirs, "no job ran", True)


def other_faces() -> Iterator[tuple[str, Array]]:
    orl = datasets.reduced("orl", 200)
    yield "ORL in 200 dimensions", orl
    yield "the same, turned off its principal axes", orl @ ortho_group.rvs(200, random_state=0)
    for name, pattern, step in (
        ("UMIST", "data/umist_cropped/**/*.pgm", 1),
        ("PIE", "PIE/*/*.jpg", 10),
    ):
        if files := sorted(datasets.LOCAL.glob(pattern))[::step]:
            X = datasets.reduced_images(files, 200)
            yield f"{len(X):,} of {name} in 200 dimensions", X


def rows(scratch: Path) -> Iterator[Row]:
    yale, orl = datasets.reduced("yaleb", 200), datasets.reduced("orl", 80)
    roll, long_roll = (make_swiss_roll(n, noise=0.05, random_state=0)[0] for n in (2000, 20_000))
    yield projection("lltsa", "Yale B in 200 dimensions", yale, 20, 10)
    yield from (projection("lltsa", name, X, 20, 10) for name, X in other_faces())
    for method in "lltsa", "npe", "lpp":
        yield projection(method, "Yale B in 200 dimensions", yale, 80, 67)
    yield projection("lltsa", "ORL in 80 dimensions", orl, 40, 25)
    yield projection("lltsa", "Swiss roll of 2,000", roll, 12, 2)
    yield projection("lltsa", "Swiss roll of 20,000", long_roll, 12, 2)
    yield ltsa("Yale B in 200 dimensions", yale, 20, 10)
    yield ltsa("Swiss roll of 2,000", roll, 12, 2)
    yield ndane()
    yield search(scratch)
    yield nothing_to_do(ROOT / "results/bench")
    yield prediction(scratch)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        header = ["work", "time", "peer", "its time", "ratio", "check"]
        publish("measurements/speed.md", "targets", header, rows(Path(scratch)))
