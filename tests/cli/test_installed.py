"""The commands as a user types them: from the docs, and from an installed copy."""

import io
import os
import re
import shutil
import subprocess
import sysconfig
import venv
from pathlib import Path

import pandas as pd
import pytest
from helpers import ROOT, write_images

SHIPPED = ["pyproject.toml", "README.md", ".gitignore", "Snakefile"]
SHIPPED_FOLDERS = ["src", "workflow", "profiles", "envs"]
KEEP_ONLY_LLTSA = "sed -i.bak -E '/^ +(baseline|pca|ndane|auto):/d' config.yaml"


def shell(script, folder, scripts):
    """Run with `scripts` first on the PATH, and give the standard output."""
    environment = os.environ | {"PATH": f"{scripts}{os.pathsep}{os.environ['PATH']}"}
    environment.pop("PYTHONPATH", None)
    done = subprocess.run(
        ["bash", "-ec", script], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def predictions(output):
    return pd.read_csv(io.StringIO(output[output.index("sample,predicted,score") :]))


def example(title, folder):
    """Run a section of the examples, and check that it prints what the page shows."""
    section = (ROOT / "docs/examples.md").read_text().split(f"## {title}\n")[1]
    script, shown = (re.search(f"```{k}\n(.*?)```", section, re.DOTALL)[1] for k in ("sh", "text"))
    script = script.replace("tangentlab run", f"{KEEP_ONLY_LLTSA}\ntangentlab run")
    output = shell(script, folder, sysconfig.get_path("scripts"))
    assert shown in output
    return predictions(output)


def test_the_faces_example_recognises_the_images_kept_back(tmp_path, shared_data):
    shutil.copy(shared_data / "orl/att_faces.zip", tmp_path)
    rows = example("Faces", tmp_path)
    assert len(rows) == 5
    assert (rows.predicted == [name.split("/")[2] for name in rows["sample"]]).sum() >= 4


def test_the_sensor_example_finds_the_worn_bearing(tmp_path):
    rows = example("A sensor table", tmp_path)
    assert rows.predicted.tolist() == ["worn"] * 10
    names = pd.read_csv(tmp_path / "coordinates.csv")["sample"]
    assert names.tolist() == [f"r12-{n}" for n in range(10)]


@pytest.mark.slow
def test_the_recordings_example_gives_one_verdict_for_the_new_recording(tmp_path):
    rows = example("Recordings", tmp_path)
    assert rows[["sample", "predicted"]].to_numpy().tolist() == [["new.wav", "inner"]]
    assert pd.read_csv(tmp_path / "windows.csv").predicted.tolist() == ["inner"] * 11


@pytest.mark.slow
def test_the_spectra_example_names_a_spectrum_from_another_grid(tmp_path):
    assert example("Spectra", tmp_path).predicted.tolist() == ["oak"]


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_copy_runs_the_three_commands_in_the_data_folder(tmp_path, origin):
    source, environment, work = tmp_path / "source", tmp_path / "venv", tmp_path / "my {faces}"
    for name in SHIPPED_FOLDERS:
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in SHIPPED:
        shutil.copy(ROOT / name, source)
    venv.create(environment, symlinks=True)
    # A folder named in a .pth file lends its packages, but not its own editable tangentlab.
    (site,) = environment.glob("lib/python*/site-packages")
    (site / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    pip = "python -m pip --quiet --disable-pip-version-check"
    offline = "--no-deps --no-index --no-build-isolation"
    git = "git -c user.name=test -c user.email=test@localhost -c commit.gpgsign=false"
    install = f"{pip} install {offline} --ignore-installed"
    script = {
        "wheel": f"{pip} wheel {offline} .; {install} tangentlab-*.whl",
        "git": f"git init -q; git add .; {git} commit -qm all; {install} git+{source.as_uri()}",
    }[origin]
    shell(script, source, environment / "bin")
    shutil.rmtree(source)

    write_images(work)
    output = shell(
        f"""
        command -v tangentlab; python -c 'import tangentlab; print(tangentlab.__file__)'
        tangentlab init .; {KEEP_ONLY_LLTSA}
        tangentlab run --cores 2
        tangentlab run --dry-run > again.log 2>&1
        tangentlab predict results/*/models/lltsa.h5 s3/1.png s1/2.png
        """,
        work,
        environment / "bin",
    )
    assert all(Path(line).is_relative_to(environment) for line in output.splitlines()[:2])
    assert predictions(output).predicted.tolist() == ["s3", "s1"]
    assert (work / "results/report.html").is_file()
    assert "Nothing to be done" in (work / "again.log").read_text()
    assert (site / "tangentlab/packaged/envs/requirements.txt").is_file()
