"""All that is asked of Snakemake's `workflow` object. None of it is a public interface."""

import logging
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any


def force(workflow: Any, output: Path) -> None:
    """Have the job of this file run. It takes effect while Snakemake resolves inputs.

    Params cannot do that: Snakemake remembers them only in `.snakemake/`, and knows nothing of a
    file that is damaged.
    """
    workflow.dag.forcefiles.add(str(output))


def is_main(workflow: Any) -> bool:
    """On a cluster, each submission reads the Snakefile again."""
    return workflow.is_main_process


def executes(workflow: Any) -> bool:
    """Whether jobs are to be run, and not just listed. Known once inputs are being resolved."""
    return workflow.executor_plugin is not None and not workflow.dryrun


def had_nothing_to_do(workflow: Any) -> bool:
    return workflow.scheduler is not None and not len(workflow.dag)


def waiting(workflow: Any) -> list[str]:
    """The names of the plan's jobs that are to run."""
    return _names(workflow.dag.needrun_jobs())


def failed(workflow: Any) -> list[list[str]]:
    """For each submission that failed for good, the names of its jobs."""
    return [_names(job if job.is_group() else [job]) for job in workflow.scheduler.failed]


def _names(jobs: Iterable[Any]) -> list[str]:
    return [job.wildcards.name for job in jobs if "name" in job.wildcards_dict]


def tell_loggers(**facts: Any) -> None:
    """In a record with no text, which Snakemake's own handler passes over."""
    logging.getLogger("snakemake.logging").info("", extra=facts)


def show_refused_submissions(workflow: Any, say: Callable[[str], None]) -> None:
    """Snakemake drops the scheduler's message where the job is a group."""
    executor = workflow.scheduler._executor
    report = executor.print_job_error

    def print_job_error(submitted: Any, msg: str | None = None, **details: Any) -> None:
        if msg and submitted.external_jobid is None:
            say(msg)
        report(submitted, msg, **details)

    executor.print_job_error = print_job_error


def lift_rate_limit(workflow: Any) -> None:
    """A scheduler needs the limit. On one machine, its timer only holds up the end by a second."""
    if workflow.local_exec:
        workflow.scheduler.job_rate_limiter = None


def given_configfiles(workflow: Any) -> list[Path]:
    return list(workflow.overwrite_configfiles or [])


def keeps_going(workflow: Any) -> bool:
    return getattr(workflow.execution_settings, "keep_going", False)


def uses_conda(workflow: Any) -> bool:
    return any(each.name == "CONDA" for each in workflow.deployment_settings.deployment_method)
