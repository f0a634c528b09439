"""Refusing settings that the data rules out, before any fit.

With --keep-going this is skipped, and each method fails in its own jobs.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from tangentlab.config.experiment import Entry
from tangentlab.config.split import FINAL
from tangentlab.errors import located
from tangentlab.evaluation.candidates import recipes_of, search_of
from tangentlab.evaluation.features import shape_of
from tangentlab.evaluation.memory import check_memory
from tangentlab.numerics import Array
from tangentlab.prepare.recipe import Recipe
from tangentlab.stages.stored.datasets import StoredDataset
from tangentlab.stages.stored.splits import StoredSplits

SAMPLE_VALUES = 2**21  # enough for a step that learns to show how many features it gives
WIDE_NETWORK = 2048  # loading a network would take seconds, and `fit` checks against its true width


def check_entries(
    entries: Mapping[str, Entry], datasets: Sequence[Path], split: Path, memory_gb: float | None
) -> None:
    """entries: by their place in the configuration."""
    data, splits = StoredDataset(datasets[0]), StoredSplits(split)

    def first_rows(recipe: Recipe) -> Array:
        if "network" in recipe.choices:
            return np.zeros((2, WIDE_NETWORK))
        count = max(2, SAMPLE_VALUES // data.kind.n_values) if recipe.learns else 1
        return recipe.apply(data.samples(slice(count)))

    for where, entry in entries.items():
        with located(where):
            found = recipes_of(entry.method, data.kind, entry.preprocess, len(data.index))
            tried = [(recipe, first_rows(recipe)) for recipe in found]
            for part in splits.smallest, splits[FINAL]:
                shapes = [shape_of(recipe, rows, part, splits.labels) for recipe, rows in tried]
                check_memory(search_of(entry.method, entry.grid, found, shapes), shapes, memory_gb)
