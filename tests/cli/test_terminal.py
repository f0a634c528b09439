"""What `tangentlab run` shows, and how it ends."""

import io
import logging
import os
import pty
import re
import signal
import subprocess
import sys
import termios
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from helpers import missing, one_experiment

from tangentlab import progress
from tangentlab.config.experiment import Entry
from tangentlab.planning.estimate import Estimate
from tangentlab.planning.jobs import Job
from tangentlab.terminal import say

RUN = [sys.executable, "-m", "tangentlab.cli", "run", "--cores", "1"]
OWN = """
import os, signal, time
from sklearn.neighbors import NearestCentroid

class Own(NearestCentroid):
    def fit(self, X, y):
        print("a note \\x1b[2J of its own", flush=True)
        if os.path.exists("fail"):
            raise RuntimeError("out of \\x1b[31mluck")
        if os.path.exists("die"):
            os.kill(os.getpid(), signal.SIGKILL)
        while os.path.exists("hold"):
            open("held", "w").close()
            time.sleep(0.05)
        return super().fit(X, y)
"""


def run(project, *args, prefix=()):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    return subprocess.run([*prefix, *RUN, *args], cwd=project.folder, **options)


@pytest.fixture
def own(project):
    """On these blobs, class means beat a nearest neighbour along one axis."""
    project.write_blobs(spread=2.0)
    (project.folder / "mine.py").write_text(OWN)
    methods = {"pca": {"n_components": 1}, "own": {"estimator": "mine.Own"}}
    project.configure(one_experiment("blobs.npz", methods))
    return project


def written_to(terminal):
    chunks = []
    with suppress(OSError):  # which is how a terminal says that its last writer has gone
        while chunk := os.read(terminal, 4096):
            chunks.append(chunk)
    return b"".join(chunks).decode()


def terminal_of(columns):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, columns))
    return ours, theirs


def test_a_terminal_gets_whole_words_within_its_width_and_no_control_characters():
    ours, theirs = terminal_of(30)
    with os.fdopen(theirs, "w") as stream:
        say("the class \x1b]0;x\x07 is in results/a-long-name/models/the-method.h5 now", stream)
    lines = written_to(ours).splitlines()
    assert lines == [
        r"the class \x1b]0;x\x07 is in",
        "results/a-long-name/models/the-method.h5",
        "now",
    ]


def test_a_log_gets_unbroken_lines_in_its_own_encoding():
    stream = io.TextIOWrapper(io.BytesIO(), "ascii")
    say("word " * 40 + "±", stream)
    assert stream.buffer.getvalue() == b"word " * 40 + b"\\xb1\n"


def test_nested_loops_report_their_share_of_the_whole_job(caplog):
    with caplog.at_level(logging.DEBUG, progress.__name__):
        for _ in progress.tracked("ab", 2, "splits"):
            for _ in progress.tracked("ab", 2, "inner folds"):
                list(progress.tracked("abc", 3, "blocks of a search"))
    assert [float(line.partition("%")[0]) for line in caplog.messages] == [25, 50, 50, 75, 100, 100]


def estimate_of(folder, names, slots, chained=False):
    """Of equal searches."""
    jobs = []
    for name in names:
        settings = {"entry": Entry(method="auto", grid={}), "splits": list(range(5))}
        jobs.append(Job("fit", "e.auto", Path(f"{name}.h5"), settings, jobs[-1:] * chained))
    return Estimate({job: folder / job.output.stem for job in jobs}, slots, 0)


@pytest.mark.parametrize(("slots", "chained", "expected"), [(1, 0, 400), (2, 0, 200), (2, 1, 400)])
def test_the_time_left_follows_the_time_measured(tmp_path, slots, chained, expected):
    estimate = estimate_of(tmp_path, "abcde", slots, chained)
    assert not estimate.left(0)[1]
    estimate.start("a", 0)
    estimate.finish("a", 100)
    assert estimate.left(100) == (pytest.approx(expected, rel=0.01), True)


def test_a_running_job_is_timed_by_its_log_but_not_by_an_earlier_runs(tmp_path):
    estimate = estimate_of(tmp_path, "a", 1)
    (tmp_path / "a").write_text(f"10.0{progress.SHARE}\n25.0{progress.SHARE}\n")
    estimate.start("a", 1000)
    os.utime(tmp_path / "a", (900, 900))
    assert not estimate.left(1001)[1]
    os.utime(tmp_path / "a", (1100, 1100))
    assert estimate.left(1110) == (pytest.approx(290, rel=0.01), True)


@pytest.mark.slow
def test_a_run_ends_with_the_answer_and_so_do_an_idle_one_and_plain_snakemake(own):
    first = run(own)
    assert first.returncode == 0, first.stdout
    before, _, answer = first.stdout.partition("\ne: ")
    assert len(before.splitlines()) <= 5 and before.count(r"a note \x1b[2J of its own") == 1
    rows = re.findall(r"^  (\w+) +([\d.]+) ±", answer, re.MULTILINE)
    assert rows == [(name, f"{own.accuracies()[name]:.2f}") for name in ("own", "pca")]
    assert answer.endswith("Best model: results/e/models/pca.h5\nReport: results/report.html\n")
    assert run(own).stdout == f"\ne: {answer}"
    for output in own.snakemake().stdout, run(own, "--verbose").stdout:
        assert "Nothing to be done" in output and output.endswith(answer)
    assert "Report:" not in run(own, "--dry-run").stdout
    assert run(own, "results/e/summary.cvs").returncode == 1

    (own.folder / "results/e/models/pca.h5").unlink()
    elsewhere = subprocess.check_output([*RUN, "-d", own.folder], cwd=own.folder.parent, text=True)
    assert elsewhere.endswith(f"Report: {own.folder.name}/results/report.html\n")


@pytest.mark.slow
@pytest.mark.parametrize(("fault", "cause"), [("fail", r"\x1b[31mluck"), ("die", "been killed")])
def test_a_failure_ends_with_its_cause(own, fault, cause):
    (own.folder / fault).touch()
    done = run(own, "--keep-going")
    assert done.returncode == 1 and cause in done.stdout.splitlines()[-1], done.stdout
    assert "\x1b" not in done.stdout and "Traceback" not in done.stdout
    assert (own.folder / "results/e/models/pca.h5").exists()


@pytest.mark.slow
def test_ctrl_c_gives_one_line_and_leaves_no_job_and_the_next_run_goes_on(own):
    (own.folder / "hold").touch()
    ours, theirs = terminal_of(80)
    options = {"stdout": theirs, "stderr": theirs, "start_new_session": True}
    process = subprocess.Popen(RUN, cwd=own.folder, **options)
    os.close(theirs)
    os.set_blocking(ours, False)
    shown = ""
    while not (own.folder / "held").exists() and process.poll() is None:
        shown += written_to(ours)
        time.sleep(0.05)
    jobs = psutil.Process(process.pid).children(recursive=True)
    os.killpg(process.pid, signal.SIGINT)
    assert process.wait(60) == 130 and jobs and not any(job.is_running() for job in jobs)
    shown += written_to(ours)
    lines = [line.rpartition("\r")[2] for line in shown.split("\r\n")[:-1]]
    assert "% |" in shown
    assert [
        line.removeprefix("\x1b[K").split(".")[0] for line in lines if "a note" not in line
    ] == ["Stopped"]

    (own.folder / "hold").unlink()
    (read,) = own.folder.glob("results/cache/ingest/*.h5")
    written = read.stat().st_mtime_ns
    assert run(own, "--until", "evaluate").returncode == 0
    assert read.stat().st_mtime_ns == written


@pytest.mark.parametrize("folder", [".", "results"])
def test_a_read_only_folder_gives_one_line(own, folder):
    private = ["unshare", "--user", "--map-root-user", "--mount"]
    if subprocess.run([*private, "true"], capture_output=True).returncode:
        missing("a read-only mount needs user namespaces")
    (path := own.folder / folder).mkdir(exist_ok=True)
    script = 'mount --bind -o ro "$0" "$0" && cd "$PWD" && exec "$@"'
    done = run(own, prefix=[*private, "sh", "-c", script, path])
    assert done.returncode == 1
    assert re.fullmatch(f"Error: .*{path.name} is read-only.*\n", done.stdout)


def test_a_mistake_in_the_arguments_gets_snakemakes_message(own):
    done = run(own, "--forcerun", "fit", "--", "no-such-rule")
    assert done.returncode == 1 and "no-such-rule" in done.stdout
