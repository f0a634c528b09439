"""Whatever goes wrong in a run, no wrong number comes of it and no finished result is lost."""

import json
import os
import shlex
import shutil
import signal
import subprocess
import time

import numpy as np
import psutil
import pytest
from helpers import Project, missing, one_experiment

from tangentlab import load
from tangentlab.planning.digests import signature

METHODS = {"lltsa": {"pca": 8, "n_neighbors": 8, "n_components": [2, 4]}, "ndane": {"degree": 1}}
INTERNAL = ("cache", "logs", ".tangentlab")
TABLES = ("summary", "predictions", "choices", "embeddings/lltsa")


def prepared(project, **options):
    project.write_blobs(spread=1.5, **options)
    project.configure(one_experiment("blobs.npz", METHODS) | {"splits_per_job": 1})
    return project


def tables(project, results="results"):
    return [project.table(name, results=results) for name in TABLES]


def products(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    kept = (path for path in files if path.relative_to(folder).parts[0] not in INTERNAL)
    return {path.relative_to(folder): path.read_bytes() for path in kept}


def receipts(project):
    return {p: p.stat().st_mtime_ns for p in project.folder.glob("results/cache/*/*.json")}


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    project = prepared(Project(tmp_path_factory.mktemp("undisturbed")))
    project.run()
    return tables(project), len(receipts(project))


def kill_everything(run):
    """Freeze the whole tree first, so that nothing starts or ends meanwhile."""
    os.killpg(run.pid, signal.SIGSTOP)
    processes = psutil.Process(run.pid).children(recursive=True)
    os.killpg(run.pid, signal.SIGKILL)
    assert run.wait() in (-signal.SIGKILL, 0)
    for process in processes:
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.01)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.slow
def test_killed_at_five_seeded_moments_and_resumed(project, undisturbed, seed):
    """A moment is a number of finished jobs and a delay, so that it is mid-run on any machine."""
    expected, n_jobs = undisturbed
    random, finished = np.random.default_rng(seed), {}
    prepared(project)
    for after in np.sort(random.choice(n_jobs - 1, 5, replace=False)):
        options = {"cwd": project.folder, "stdout": subprocess.DEVNULL, "stderr": subprocess.STDOUT}
        run = subprocess.Popen(project.command(cores=2), start_new_session=True, **options)
        while (
            len(list(project.folder.glob("results/logs/*/*.log"))) <= after and run.poll() is None
        ):
            time.sleep(0.01)
        time.sleep(0.3 * random.random())
        assert run.poll() is None
        kill_everything(run)
        finished = receipts(project) | finished
    assert project.run()["report"] == 1
    assert tables(project) == expected
    assert finished and finished.items() <= receipts(project).items()
    assert not list((project.folder / "results").rglob("*.draft"))
    assert load(project.folder / "results/e/models/lltsa.h5").classes == list("0123")


def test_truncated_and_deleted_files_are_made_again(project, undisturbed):
    prepared(project).run()
    results = project.folder / "results"
    for damaged in next(results.glob("cache/graph/*.h5")), results / "e/models/ndane.h5":
        os.truncate(damaged, damaged.stat().st_size // 2)
    next(results.glob("cache/fit/ndane*.h5")).unlink()
    (results / "e/summary.csv").unlink()
    rerun = project.run("--forcerun", "evaluate")
    assert (rerun["graph"], rerun["fit"], rerun["train"], rerun["pca"]) == (1, 2, 1, 0)
    assert tables(project) == undisturbed[0]
    assert load(results / "e/models/ndane.h5").classes == list("0123")


def flip(path):
    """One bit in the middle, with the size and the time of modification as they were."""
    before, content = path.stat(), bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


@pytest.mark.slow
def test_flipped_bits_are_made_good_even_where_no_time_tells_of_them(project, undisturbed):
    prepared(project).run()
    results, memo = (
        project.folder / "results",
        project.folder / ".snakemake/tangentlab/digests.json",
    )
    flip(results / "e/models/ndane.h5")
    flip(next(results.glob("cache/evaluate/ndane*.h5")))
    assert project.run() == {"train": 1, "evaluate": 1, "summarize": 1, "report": 1}
    assert load(results / "e/models/ndane.h5").classes == list("0123")

    # A failing disk leaves even the time of change alone, and the memo then vouches for the file.
    flip(rotten := next(results.glob("cache/fit/ndane*.h5")))
    known = json.loads(memo.read_text())
    known[f"checksum {rotten}"][0] = signature(rotten)
    memo.write_text(json.dumps(known))
    (results / "cache/evaluate").rename(results / "cache/gone")
    assert project.run()["fit"] == 1
    assert tables(project) == undisturbed[0]


def test_a_users_files_stop_the_run_before_any_job(project):
    names = ["report.html", "e/summary.csv", "e/table.tex", "e/figures/scores.pdf"]
    names += ["e/models/ndane.h5", "e/embeddings/lltsa.csv"]
    paths = [project.folder / "results" / name for name in names]
    for path in paths:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("mine")
        os.utime(path, (1, 1))
    output = prepared(project).fail("results/report.html")
    assert all(f"results/{name}" in output for name in names) and "set `results`" in output
    assert {(path.read_text(), path.stat().st_mtime) for path in paths} == {("mine", 1)}
    assert not (project.folder / "results/cache").exists()


@pytest.mark.slow
def test_without_the_cache_ours_are_replaced_and_edits_and_strangers_kept(project, undisturbed):
    project.write_blobs(spread=0.1)
    project.configure(one_experiment("blobs.npz", METHODS))
    project.run()
    results = project.folder / "results"
    for folder in results / "cache", project.folder / ".snakemake":
        shutil.rmtree(folder)
    edited = (results / "e/table.tex").read_text().replace("lltsa", "Ours")
    (results / "e/table.tex").write_text(edited)
    theirs = ["cache/fit/a.h5", "logs/fit/a.log", "e/embeddings/ndane.csv", "e/figures/mine.pdf"]
    for name in theirs:
        (results / name).parent.mkdir(parents=True, exist_ok=True)
        (results / name).write_text("mine")
    prepared(project).run()
    assert tables(project) == undisturbed[0]
    assert [path.read_text() for path in results.rglob("*.bak")] == [edited]
    assert {(results / name).read_text() for name in theirs} == {"mine"}


@pytest.mark.slow
def test_a_second_run_is_refused_and_a_killed_one_resumed_after_its_last_job(project):
    hold = "import os, time; open('held', 'a').write('x'); "
    hold += "[time.sleep(0.05) for _ in iter(lambda: os.path.exists('go'), True)]"
    sabotage(prepared(project), "stages/ingest.py", "run", hold)
    options = {"cwd": project.folder, "env": project.environment, "text": True}
    command = project.command("--until", "split")
    first = subprocess.Popen(command, stderr=subprocess.DEVNULL, **options)
    try:
        while not (project.folder / "held").exists() and first.poll() is None:
            time.sleep(0.05)
        assert f"Error: another run (process {first.pid} " in project.fail().splitlines()[-1]
        first.kill()
        second = subprocess.Popen(command, stderr=subprocess.PIPE, **options)
        assert any("Waiting for a job of an earlier run" in line for line in second.stderr)
    finally:
        (project.folder / "go").touch()
        first.wait()
    output = second.communicate()[1]
    assert second.returncode == 0, output
    assert (project.folder / "held").read_text() == "x"


def sabotage(project, module, function, statement):
    """Make a function of the project's own copy of the package do something first."""
    path = project.use_own_source() / module
    wrapper = f"""

def {function}(*args, _original={function}, **options):
    {statement}
    return _original(*args, **options)
"""
    path.write_text(path.read_text() + wrapper)


def test_data_that_changes_during_a_run(project):
    prepared(project).write_blobs("later.npz", seed=5, spread=0.1)
    swap = "import os; os.path.exists('later.npz') and os.replace('later.npz', 'blobs.npz')"
    sabotage(project, "stages/ingest.py", "run", swap)
    assert "blobs.npz changed during this run" in project.fail()
    project.run("results/e/summary.csv")
    assert project.accuracies()["ndane"] == 100


def test_an_intermediate_that_is_damaged_during_a_run(project):
    damage = "import os; os.truncate(options['features'][0], 100)"
    prepared(project).use_own_source()
    project.run("--until", "preprocess", "split")
    path = project.use_own_source() / "stages/pca.py"
    wrapper = f"def run(*args, run=run, **options):\n    run(*args, **options)\n    {damage}\n"
    path.write_text(f"{path.read_text()}\n\n{wrapper}")
    assert "was damaged" in project.fail()


def test_one_method_fails_and_the_others_finish(project):
    sabotage(
        prepared(project),
        "methods/reconstruction/ndane.py",
        "fit",
        "raise RuntimeError('out of luck')",
    )
    output = project.fail("--keep-going")
    assert "out of luck" in output[output.rindex("Exiting") :]
    assert len(list(project.folder.glob("results/cache/evaluate/lltsa*.h5"))) == 2
    assert load(project.folder / "results/e/models/lltsa.h5").method == "lltsa"
    assert not (project.folder / "results/report.html").exists()


def test_a_setting_that_cannot_fit_in_memory_is_refused_before_it_starts(project):
    project.write_blobs(n_classes=2, size=35_000, n_features=3)
    config = one_experiment("blobs.npz", {"kpca": {}}, split={"train_fraction": 0.9, "repeats": 1})
    project.configure(config | {"memory_gb": 16})
    output = project.fail()
    assert "experiments.e.methods.kpca: on 63,000 samples" in output
    assert "GB of memory" in output and "Use fewer samples" in output
    assert not list(project.folder.glob("results/logs/fit/*"))


@pytest.mark.slow
def test_a_full_disk_leaves_models_and_reports_whole(project):
    private = ["unshare", "--user", "--map-root-user", "--mount"]
    if subprocess.run([*private, "true"], capture_output=True).returncode:
        missing("a small disk needs user namespaces")
    prepared(project).run()
    before = products(project.folder / "results")
    (project.folder / "results").rename(project.folder / "before")
    (project.folder / "results").mkdir()
    run = shlex.join(project.command("--forcerun", "train", "summarize", "--keep-going"))
    script = f"""
        mount -t tmpfs -o size=20m tmpfs results && cp -a before/. results || exit
        cat /dev/zero >results/logs/filler
        {run} && exit
        cp -a results after
        rm results/logs/filler
        {run} >/dev/null 2>&1 && echo recovered
    """
    done = subprocess.run(
        [*private, "bash", "-c", script], cwd=project.folder, capture_output=True, text=True
    )
    assert "Error: [Errno 28] No space left" in done.stderr and "Traceback" not in done.stderr
    assert products(project.folder / "after") == before
    assert "recovered" in done.stdout


@pytest.mark.slow
def test_two_results_folders_leave_each_other_alone(project):
    prepared(project).run()
    states = {path: path.stat().st_mtime_ns for path in (project.folder / "results").rglob("*")}
    other = one_experiment("blobs.npz", METHODS, split={"folds": 3}) | {"results": "results-2"}
    project.configure(other)
    project.run()
    assert tables(project, "results-2") != tables(project)
    assert states == {
        path: path.stat().st_mtime_ns for path in (project.folder / "results").rglob("*")
    }
    assert prepared(project).run() == {}
