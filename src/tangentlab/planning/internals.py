"""All that is asked of Snakemake's `workflow` object. None of it is a public interface."""

from pathlib import Path
from typing import Any


def force(workflow: Any, output: Path) -> None:
    """Have the job of this file run. It takes effect while Snakemake resolves inputs.

    Params cannot do that: Snakemake remembers them only in `.snakemake/`, and knows nothing of a
    file that is damaged.
    """
    workflow.dag.forcefiles.add(str(output))


def given_configfiles(workflow: Any) -> list[Path]:
    return list(workflow.overwrite_configfiles or [])


def keeps_going(workflow: Any) -> bool:
    return getattr(workflow.execution_settings, "keep_going", False)


def uses_conda(workflow: Any) -> bool:
    return any(each.name == "CONDA" for each in workflow.deployment_settings.deployment_method)
