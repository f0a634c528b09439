import os
import re
import shutil
import subprocess
import sys
import tomllib

import pytest
import yaml
from helpers import ROOT, missing, one_experiment

PROFILE = ["--profile", str(ROOT / "workflow/profiles/slurm")]
NO_ACCOUNTING = [
    *("--slurm-status-command", "squeue", "--slurm-no-account"),
    *("--slurm-init-seconds-before-status-checks", "2", "--seconds-between-status-checks", "1"),
]


def snakemake(*args):
    return [sys.executable, "-m", "snakemake", "--snakefile", str(ROOT / "Snakefile"), *args]


@pytest.mark.slow
def test_real_slurm_jobs_give_the_local_predictions(project, shared_data):
    with_slurm = shared_data.parent / "tools/with-slurm"
    if not (shutil.which("sbatch") and with_slurm.exists() and os.geteuid() == 0):
        missing("needs root, Debian's slurm-wlm and with-slurm")
    project.write_blobs(spread=1.5)
    project.configure(one_experiment("blobs.npz", {"lltsa": {}, "ndane": {}}))
    project.run("--config", "results=local")
    project.environment.pop("OMP_NUM_THREADS", None)  # nproc obeys it, and sizes the node
    done = subprocess.run(
        [with_slurm, *snakemake(*PROFILE, *NO_ACCOUNTING)],
        cwd=project.folder,
        capture_output=True,
        text=True,
        env=project.environment,
        timeout=400,
    )
    assert done.returncode == 0, done.stderr
    # The data; PCA and graph; each method's fit and evaluate; each method's train; the results.
    assert len(re.findall("has been submitted with SLURM jobid", done.stderr)) == 7
    assert project.table("predictions") == project.table("predictions", results="local")
    assert project.run() == {}


def test_a_retry_asks_for_more_and_larger_data_for_more(project):
    def requests(*args):
        output = project.snakemake("--dry-run", *args).stdout
        block = output[output.index("rule fit:") :]
        return [int(re.search(rf"{name}=(\d+)", block)[1]) for name in ("mem_mb", "runtime")]

    project.write_blobs()
    project.configure(one_experiment("blobs.npz", {"baseline": {}}))
    project.run("--until", "preprocess", "split")
    memory, minutes = requests()
    assert requests("--attempt", "2") == [2 * memory, 2 * minutes]
    project.write_blobs(size=5000, n_features=200)
    project.run("--until", "preprocess", "split")
    assert all(large > small for large, small in zip(requests(), (memory, minutes), strict=True))


def test_snakemakes_linter_finds_nothing(project):
    shutil.copy(ROOT / "config.yaml", project.folder)
    done = subprocess.run(snakemake("--lint"), cwd=project.folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_the_conda_environment_has_what_the_jobs_import():
    def names(requirements):
        return {re.match(r"[\w-]+", each)[0].removesuffix("-base") for each in requirements}

    needed = names(tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"])
    there = names(yaml.safe_load((ROOT / "envs/environment.yaml").read_text())["dependencies"])
    assert needed - there == {"snakemake", "pydantic"}  # which only plan the run
