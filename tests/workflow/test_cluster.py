import os
import re
import shutil
import subprocess
import sys
import tomllib

import numpy as np
import pytest
import yaml
from helpers import ROOT, missing, one_experiment
from PIL import Image

from tangentlab.evaluation.memory import available_bytes

PROFILE = ["--profile", str(ROOT / "workflow/profiles/slurm")]
NO_ACCOUNTING = [
    *("--slurm-status-command", "squeue", "--slurm-no-account"),
    *("--slurm-init-seconds-before-status-checks", "2", "--seconds-between-status-checks", "1"),
]


def snakemake(*args):
    return [sys.executable, "-m", "snakemake", "--snakefile", str(ROOT / "Snakefile"), *args]


def on_slurm(project, shared_data, *args):
    with_slurm = shared_data.parent / "tools/with-slurm"
    if not (shutil.which("sbatch") and with_slurm.exists() and os.geteuid() == 0):
        missing("needs root, Debian's slurm-wlm and with-slurm")
    project.environment.pop("OMP_NUM_THREADS", None)  # nproc obeys it, and sizes the node
    return subprocess.run(
        [with_slurm, *snakemake(*PROFILE, *NO_ACCOUNTING, *args)],
        cwd=project.folder,
        capture_output=True,
        text=True,
        env=project.environment,
        timeout=400,
    )


@pytest.mark.slow
def test_a_refusal_by_sbatch_ends_the_output(project, shared_data):
    project.write_blobs()
    project.configure(one_experiment("blobs.npz", {"baseline": {}}))
    done = on_slurm(project, shared_data, "--retries=0", "--set-resources", "ingest:mem_mb=99000")
    assert done.returncode and "Memory specification can not be satisfied" in done.stderr[-900:]


@pytest.mark.slow
def test_requests_lie_between_each_jobs_peak_and_a_few_times_that(project):
    random = np.random.default_rng(0)
    for number in range(12):
        (folder := project.folder / f"photos/{number % 2}").mkdir(parents=True, exist_ok=True)
        noise = random.integers(0, 256, (1500, 2000, 3), dtype=np.uint8)
        Image.fromarray(noise).save(folder / f"{number}.jpg", quality=85)
    config = one_experiment("photos", {"lltsa": {}})
    project.configure(config)
    blocks = re.findall(r"log: (\S+).*?mem_mb=(\d+)", project.snakemake().stdout, re.DOTALL)
    assert len(blocks) == 10
    for log, asked in blocks:
        peak = int(re.search(r"peak (\d+) MB", (project.folder / log).read_text())[1])
        assert peak < int(asked) < 8 * peak, log


def test_the_logged_peak_is_the_jobs_own():
    child = "from tangentlab.stages.__main__ import _peak_bytes; print(_peak_bytes())"
    parent = "import os, sys; held = b'1' * 400_000_000; os.execv(sys.argv[1], sys.argv[1:])"
    command = [sys.executable, "-c", parent, sys.executable, "-c", child]
    assert 10e6 < int(subprocess.check_output(command)) < 200e6


@pytest.mark.parametrize(
    ("group", "file"),
    [("0::/a/b", "a/memory.max"), ("4:memory:/docker/1", "memory/memory.limit_in_bytes")],
)
def test_a_containers_memory_limit_counts(tmp_path, monkeypatch, group, file):
    monkeypatch.delenv("SLURM_JOB_ID", raising=False)
    texts = {"proc/self/cgroup": group, f"sys/fs/cgroup/{file}": "5000\n"}
    for name, text in (texts | {"sys/fs/cgroup/a/b/memory.max": "max\n"}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert available_bytes(tmp_path) == 5000


@pytest.mark.slow
def test_real_slurm_jobs_give_the_local_predictions(project, shared_data):
    project.write_blobs(spread=1.5)
    project.configure(one_experiment("blobs.npz", {"lltsa": {}, "ndane": {}}))
    project.run("--config", "results=local")
    done = on_slurm(project, shared_data)
    assert done.returncode == 0, done.stderr
    # The data; PCA and graph; each method's fit and evaluate; each method's train; the results.
    assert len(re.findall("has been submitted with SLURM jobid", done.stderr)) == 7
    assert project.table("predictions") == project.table("predictions", results="local")
    assert project.run() == {}


@pytest.mark.slow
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
    *conda, others = yaml.safe_load((ROOT / "envs/environment.yaml").read_text())["dependencies"]
    there = names(conda + others["pip"])
    assert needed - there == {"snakemake"}
