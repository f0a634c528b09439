import numpy as np
import pytest
import yaml
from helpers import ROOT
from PIL import Image

PRESETS = ROOT / "workflow/presets"


def preset(name, data_dir):
    return "--configfile", str(PRESETS / f"{name}.yaml"), "--config", f"data_dir={data_dir}"


def write_like_ar(folder, people=(1, 10, 20, 21)):
    """Noisy copies of one pattern for each person, named as in AR, each a little out of place."""
    random, rows = np.random.default_rng(0), ["image,left_x,left_y,right_x,right_y"]
    (folder / "images").mkdir(parents=True)
    for person in (f"{sex}-{number:03}" for sex in "mw" for number in people):
        face = np.kron(random.uniform(60, 200, (20, 20)), np.ones((4, 4)))
        for shot in range(1, 27):
            down, right = random.integers(-8, 9, 2)
            image = np.roll(face, (down, right), (0, 1)) + random.normal(0, 10, face.shape)
            Image.fromarray(image.astype(np.uint8)).save(folder / f"images/{person}-{shot:02}.png")
            rows.append(f"{person}-{shot:02}.png,{30 + right},{30 + down},{50 + right},{30 + down}")
    (folder / "eyes.csv").write_text("\n".join(rows))


@pytest.mark.parametrize("name", ["lltsa-orl", "ndane-att", "ndane-yaleb"])
def test_presets_find_their_data_and_their_settings_suit_it(project, shared_data, name):
    assert project.run(*preset(name, shared_data), "--until", "split")["split"] == 2


def test_without_the_published_splits_seeded_ones_are_drawn(project, shared_data):
    (project.folder / "orl").mkdir()
    (project.folder / "orl/ORL_32x32.mat").symlink_to(shared_data / "orl/ORL_32x32.mat")
    done = project.snakemake(*preset("lltsa-orl", "."), "--dry-run")
    assert done.returncode == 0
    assert "seeded splits are drawn" in done.stdout


@pytest.mark.parametrize(
    ("name", "who", "where"),
    [
        ("lltsa-ar", "Martinez", "ar/images"),
        ("lltsa-pie", "Carnegie Mellon", "pie/PIE"),
        ("ndane-umist", "Sheffield", "umist/umist_cropped"),
    ],
)
def test_data_on_application_says_where_to_ask_and_where_to_put_it(project, name, who, where):
    output = project.fail(*preset(name, "mine"))
    assert who in output and f"mine/{where}" in output


def test_the_ar_preset_selects_and_aligns_generated_images(project):
    write_like_ar(project.folder / "ar")
    config = yaml.safe_load((PRESETS / "lltsa-ar.yaml").read_text()) | {"results": "results"}
    for experiment in config["experiments"].values():
        experiment["methods"] = {"baseline": {}}
    project.configure(config)
    project.run("--until", "summarize")
    for name, shots in ("ar-unoccluded", [*range(1, 8), *range(14, 21)]), ("ar-full", range(1, 27)):
        expected = {
            f"{s}-{n:03}-{shot:02}.png" for s in "mw" for n in (1, 10, 20) for shot in shots
        }
        assert {row["sample"] for row in project.table("predictions", name)} == expected
        assert project.accuracies(name)["baseline"] == 100


@pytest.mark.slow
def test_the_synthetic_preset_scores_unlabelled_points_by_trustworthiness(project):
    project.run(*preset("synthetic", "."), "--until", "summarize")
    rows = project.table("summary", "swiss-roll", "results/synthetic")
    assert {row["method"] for row in rows} == {"pca", "lpp", "npe", "lltsa"}
    assert all(0.8 < float(row["trustworthiness_mean"]) < 1 for row in rows)
