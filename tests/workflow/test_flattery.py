"""Data on which a careless split or reading scores far too well gets its honest figure."""

import numpy as np
import pandas as pd
import pytest
from helpers import Project, blobs, read
from PIL import Image

from tangentlab import load

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("flattery")]
PEOPLE = np.repeat(np.arange(40), 10)


def write_inputs(folder, shared_data):
    """Each input's keys, by the name of its experiment."""
    random = np.random.default_rng(0)
    rows, by_lot = blobs(40, 10, 8, spread=0.1)[0], random.permutation(np.arange(40) % 2)[PEOPLE]
    frame = pd.DataFrame(rows).add_prefix("f").assign(label=by_lot)
    frame.assign(participant_id=[f"P{n}" for n in PEOPLE]).to_csv(folder / "named.csv", index=False)
    frame.assign(subj=PEOPLE).to_csv(folder / "numbered.csv", index=False)
    np.savez(folder / "subjects.npz", X=rows, y=by_lot, subject=PEOPLE)
    for n, image in enumerate(blobs(40, 10, 48, spread=0.2)[0]):
        path = folder / f"scans/c{by_lot[n]}/patient{PEOPLE[n]}/{n}.png"
        path.parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(np.clip(128 + 30 * image, 0, 255).astype("u1").reshape(8, 6)).save(path)

    noise, kinds = pd.DataFrame(random.normal(size=(300, 3))).add_prefix("f"), np.arange(300) % 3
    noise = noise.assign(label=np.array(["oak", "ash", "elm"])[kinds])
    noise.assign(species_code=kinds).to_csv(folder / "coded.csv", index=False)
    noise.join(pd.get_dummies(noise.label, dtype=int)).to_csv(folder / "hot.csv", index=False)
    noise.assign(part=["training"] * 200 + ["val", "testing"] * 50).to_csv(folder / "given.csv")

    for n, face in enumerate(read(shared_data / "orl/att_faces.zip").samples):
        for suffix in ("png", "jpg") if n % 10 < 2 else ():
            (folder / f"twice/s{n // 10}").mkdir(parents=True, exist_ok=True)
            Image.fromarray(face).save(folder / f"twice/s{n // 10}/{n}.{suffix}")
    names = "named.csv numbered.csv subjects.npz scans coded.csv hot.csv given.csv twice"
    return {name.partition(".")[0]: {"path": name} for name in names.split()} | {
        "heart": {"path": str(shared_data / "tables/heart.csv")},
        "oils": {
            "path": str(shared_data / "spectra/Olive_Oils_Quadrum.csv"),
            "label": "Provenance",
        },
    }


@pytest.fixture(scope="module")
def finished(tmp_path_factory, shared_data):
    project = Project(tmp_path_factory.mktemp("flattery"))
    datasets = write_inputs(project.folder, shared_data)
    experiments = {name: {"dataset": name, "methods": {"baseline": {}}} for name in datasets}
    experiments["given"]["split"] = {"column": "part"}
    experiments["twice"]["split"] = {"folds": 2}
    project.configure({"datasets": datasets, "experiments": experiments})
    tables = (f"results/{name}/summary.csv" for name in experiments)
    project.run(*tables, "results/given/models/baseline.h5")
    return project


@pytest.mark.parametrize(
    ("name", "low", "high"),
    [
        # Forty people give chance a standard error of 8 points.
        *[(name, 25, 75) for name in ("named", "numbered", "subjects", "scans")],
        *[(name, 24, 43) for name in ("coded", "hot")],
        ("twice", 55, 85),
        ("heart", 70, 83),
        ("oils", 65, 95),
    ],
)
def test_the_nearest_neighbour_gets_its_honest_figure(finished, name, low, high):
    assert low < finished.accuracies(name)["baseline"] < high


def test_rows_marked_as_test_never_train_the_kept_model(finished):
    tested = pd.read_csv(finished.folder / "given.csv")[200:]
    model = load(finished.folder / "results/given/models/baseline.h5")
    hits = 100 * np.mean(model.predict(tested) == tested.label)
    assert hits == pytest.approx(finished.accuracies("given")["baseline"]) and hits < 50
