"""Timing, running the workflow, and writing a table into the docs."""

import csv
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import yaml

from tangentlab.planning.jobs import Job
from tangentlab.stages.stored.folds import StoredFolds

ROOT = Path(__file__).parents[1]
TANGENTLAB = Path(sys.executable).with_name("tangentlab")


def timed(work: Callable[[], Any], budget: float = 3.0) -> tuple[float, Any]:
    """The best time of as many runs as fit in `budget` seconds, and the last result."""
    times: list[float] = []
    while sum(times) < budget and len(times) < 30:
        started = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - started)
    return min(times), result


def shell(*command: object, cwd: Path | None = None) -> str:
    done = subprocess.run([str(part) for part in command], cwd=cwd, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return done.stdout + done.stderr


def snakemake(folder: Path, *args: object, snakefile: Path = ROOT / "Snakefile") -> str:
    return shell(sys.executable, "-m", "snakemake", *args, "-s", snakefile, "-c", 2, cwd=folder)


def run_workflow(folder: Path, config: dict[str, Any], *args: object) -> float:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "config.yaml").write_text(yaml.safe_dump(config, sort_keys=False))
    return timed(lambda: snakemake(folder, *args), budget=1e-9)[0]


def read_table(path: Path) -> list[dict[str, str]]:
    with path.open(newline="") as stream:
        return list(csv.DictReader(stream))


def job_costs(results: Path) -> Iterable[tuple[str, str, float, float]]:
    """Rule, place in the configuration, seconds and peak megabytes of each job, from its log."""
    for log in sorted(results.glob("logs/*/*.log")):
        found = re.search(
            r"^(\w+) for (.*)$[\s\S]*^done in (\S+) s, peak (\d+) MB", log.read_text(), re.M
        )
        assert found, log
        yield found[1], found[2], float(found[3]), float(found[4])


def folds_read_by(job: Job) -> StoredFolds:
    rules = "ingest", "preprocess", "split"
    return StoredFolds(*([each.output for each in job.needs(rule)] for rule in rules))


def duration(seconds: float) -> str:
    if seconds < 1:
        return f"{1000 * seconds:.{1 if seconds < 0.01 else 0}f} ms"
    return f"{seconds:.{1 if seconds < 100 else 0}f} s"


def publish(page: str, name: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Put a table between the marks `<!-- name -->` and `<!-- end -->` of a page."""
    lines = [f"| {' | '.join(header)} |", "|---" * len(header) + "|"]
    for row in rows:
        lines.append(f"| {' | '.join(map(str, row))} |")
        print(lines[-1], flush=True)
    path = ROOT / "docs" / page
    before, mark, rest = path.read_text().partition(f"<!-- {name} -->\n")
    path.write_text(before + mark + "\n".join(lines) + "\n" + rest[rest.index("<!-- end -->") :])
