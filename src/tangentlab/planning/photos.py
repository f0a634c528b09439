"""What the keys `crop` and `network` ask of a plan.

Weights are fetched here, where the run starts, since a cluster's nodes may have no connection.
"""

from collections.abc import Iterator
from dataclasses import replace

from tangentlab.catalogue.steps import FACES
from tangentlab.catalogue.values import Grid
from tangentlab.config.experiment import Experiment
from tangentlab.errors import InputError
from tangentlab.planning.sources import DataFolder
from tangentlab.weights import faces
from tangentlab.weights.networks import files_of


def with_one_crop(experiment: Experiment) -> Experiment:
    """`network: faces` brings `crop: face` with it. The entries share their samples and splits."""
    grids = [experiment.preprocess | entry.preprocess for entry in experiment.methods.values()]
    crops = {crop for grid in grids for crop in grid.get("crop", [])}
    if len(crops) > 1:
        raise InputError(
            "an experiment has one value of preprocess.crop, since photos with no face are left "
            "out of its splits. Make an experiment for each."
        )
    implied = not crops and any(FACES in grid.get("network", []) for grid in grids)
    if not (implied or "face" in crops):
        return experiment
    if not (implied or all("crop" in grid for grid in grids)):
        raise InputError(
            "crop: face applies to all entries. Move it to the experiment's preprocess."
        )
    faces.weight_file(faces.LANDMARKS)
    return replace(experiment, preprocess=experiment.preprocess | {"crop": ["face"]})


def with_networks_placed(grid: Grid, folder: DataFolder) -> Grid:
    """A folder starts at data_dir, and is then spelled so that no job takes it for a name."""

    def placed(network: str) -> str:
        path = folder.path(network)
        is_path = network.startswith((".", "/", "~")) or path.is_dir()
        if network in ("none", FACES) or not is_path:
            return network
        return str(path) if path.is_absolute() else f"./{path}"

    return grid | {"network": list(map(placed, grid["network"]))} if "network" in grid else grid


def weight_digests(grid: Grid, folder: DataFolder) -> Iterator[str]:
    for network in grid.get("network", []):
        if network != "none":
            yield from map(folder.digest, files_of(network))
