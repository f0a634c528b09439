"""The plan's files for users, beside those that the results folder already holds."""

from pathlib import Path

from tangentlab.data.folders import holds_results, sample_files
from tangentlab.errors import InputError, first_few
from tangentlab.ownership import OF_A_METHOD, Ledger
from tangentlab.planning.jobs import Job
from tangentlab.planning.plan import Plan

# Which of these the report draws depends on the results. It checks again before it writes.
FIGURES = (
    "scores published splits dimension best-k data rank open-set recall confusions samples basis "
    "misclassified proposed class-means differences"
)


def makers(plan: Plan) -> dict[Path, Job]:
    """Each product that is sure to be written, and the job that writes it."""
    found = {path: job for job in plan.jobs.values() for path in job.products}
    return found | {plan.results / e / "table.tex": plan.report for e in plan.config.experiments}


def _figures(plan: Plan) -> list[Path]:
    return [
        plan.results / name / "figures" / f"{figure}.pdf"
        for name, experiment in plan.config.experiments.items()
        for figure in FIGURES.split()
        + [f"{kind}{title}" for kind in OF_A_METHOD for title in experiment.methods]
    ]


def require_room(plan: Plan) -> None:
    """Refuse a results folder in which a run would cost the user a file, or hide samples."""
    inside = [plan.results / folder / "report" / "-" for folder in ("cache", "logs")]
    Ledger(plan.results).require_free([*makers(plan), *_figures(plan), *inside])
    sources = (Path(path) for job in plan.jobs.values() for path in job.hints.get("digests", ()))
    above = plan.results.resolve().parents
    unused = plan.results.is_dir() and not holds_results(plan.results)
    in_data = unused and any(source.resolve() in above for source in sources)
    if in_data and (names := [name for name, _ in sample_files(plan.results)]):
        raise InputError(
            f"results: {plan.results} is a part of the data, with {first_few(names, 3)}. "
            "Name a folder of its own."
        )


def left_over(plan: Plan) -> list[str]:
    """Products of methods, and the folders of experiments, that are no longer configured."""
    planned, found = {*makers(plan), *_figures(plan)}, dict[str, None]()
    planned |= {plan.results / name / "proposed.csv" for name in plan.config.experiments}
    for path in Ledger(plan.results).products():
        experiment = path.relative_to(plan.results).parts[0]
        if path in planned:
            continue
        if experiment not in plan.config.experiments:
            found[f"{plan.results / experiment}/"] = None
        elif path.parent.name != "figures" or path.name.startswith(OF_A_METHOD):
            found[str(path)] = None
    return list(found)
