"""What a run ends with: each experiment's answer, or the causes of its failure."""

import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from tangentlab.planning.jobs import Job
from tangentlab.planning.plan import Plan
from tangentlab.planning.receipts import Receipt
from tangentlab.terminal import FAILED, printable, say


def show_answers(plan: Plan, results: Path) -> None:
    """From the verdicts in the report's receipt. results: that folder, as the user reaches it."""
    verdicts = Receipt.of(results / plan.report.output.relative_to(plan.results)).facts
    lines = [line for item in verdicts.items() for line in _answer(results, *item)]
    with suppress(BrokenPipeError):
        for line in *lines, f"Report: {results / 'report.html'}":
            say(printable(line), sys.stdout, hanging=2 * line.startswith("Caution"))


def _answer(results: Path, experiment: str, verdict: Any) -> Iterator[str]:
    yield from ("", f"{experiment}: {verdict['headline']}", verdict["trust"], "")
    rows = [("method", verdict["measure"], "gap", ""), *(r.values() for r in verdict["rows"])]
    columns = list(zip(*rows, strict=True))[: 4 if rows[2:] else 2]
    widths = [max(map(len, column)) for column in columns]
    for row in zip(*columns, strict=True) if rows[1:] else ():
        cells = zip(row, "<>><", widths, strict=False)
        yield "".join(f"  {cell:{side}{width}}" for cell, side, width in cells).rstrip()
    yield from [""] * bool(rows[1:])
    yield from (f"Caution: {caution}" for caution in verdict["cautions"])
    if verdict["model"]:
        yield f"Best model: {results / experiment / 'models' / verdict['model']}.h5"


def cause_in(log: Path, since: float) -> str | None:
    """The error that a stage has logged during this run."""
    if not log.exists() or log.stat().st_mtime < since:
        return None
    found = re.search(f"^{FAILED}.*", log.read_text(errors="replace"), re.MULTILINE | re.DOTALL)
    return found[0].rstrip() if found else None


def of_refusal(message: str) -> str:
    return (
        f"{FAILED}{message.partition('sbatch call:')[0].strip()}\nName a partition or "
        "account with --default-resources, or ask for less with --set-resources."
    )


def of_silence(jobs: list[Job], logs: Path) -> str:
    """jobs: of one submission."""
    which = " or ".join(dict.fromkeys(job.rule for job in jobs))
    return (
        f"{FAILED}{which} for {jobs[0].where} stopped without giving a cause. It may have been "
        f"killed for want of memory or time. See {logs}/ and .snakemake/log/."
    )
