"""Fill the templates."""

import platform
from collections.abc import Sequence
from importlib.metadata import version

import yaml
from jinja2 import Environment, PackageLoader, StrictUndefined

from tangentlab import __version__
from tangentlab.config.section import as_written
from tangentlab.report import charts, findings, mistakes, words
from tangentlab.report.content import ExperimentResults
from tangentlab.report.figures import Figures, tile_address
from tangentlab.report.proposals import SHOWN
from tangentlab.report.style import Looks
from tangentlab.report.verdict import Verdict

LIBRARIES = "numpy scipy scikit-learn pillow h5py matplotlib"


def render(
    experiments: Sequence[ExperimentResults], figures: dict[str, Figures], looks: Looks
) -> str:
    """figures: by experiment."""
    environment = Environment(
        loader=PackageLoader("tangentlab.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        charts=charts,
        findings=findings,
        mistakes=mistakes,
        words=words,
        shown_proposals=SHOWN,
        looks=looks,
        tile_address=tile_address,
        configuration=_configuration,
    )
    versions = {"tangentlab": __version__} | {name: version(name) for name in LIBRARIES.split()}
    return environment.get_template("report.html").render(
        experiments=experiments,
        verdicts={experiment.name: Verdict.of(experiment) for experiment in experiments},
        all_figures=figures,
        versions=versions | {"Python": platform.python_version()},
    )


def _configuration(experiment: ExperimentResults) -> str:
    given = {
        "datasets": {source.name: source.settings for source in experiment.datasets},
        "experiments": {experiment.name: experiment.settings},
    }
    return yaml.safe_dump(
        as_written(given), sort_keys=False, allow_unicode=True, default_flow_style=None
    )
