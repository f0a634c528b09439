"""Refusing settings that the data rules out, before any fit.

With --keep-going this is skipped, and each method fails in its own jobs.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path

from tangentlab.config.experiment import Entry
from tangentlab.errors import located
from tangentlab.evaluation.candidates import lineup_of, search_of
from tangentlab.evaluation.folds import shape_of
from tangentlab.evaluation.memory import check_memory
from tangentlab.evaluation.splits import Split
from tangentlab.fitting import Shape
from tangentlab.prepare.recipe import Recipe, recipes
from tangentlab.stages.stored.datasets import StoredDataset
from tangentlab.stages.stored.splits import FINAL, StoredSplits

SAMPLE_VALUES = 2**21  # enough for a step that learns to show how many features it gives


def check_entries(
    entries: Mapping[str, Entry], datasets: Sequence[Path], split: Path, memory_gb: float | None
) -> None:
    """entries: by their place in the configuration."""
    data, splits = StoredDataset(datasets[0]), StoredSplits(split)

    def shape(recipe: Recipe, part: Split) -> Shape:
        count = max(2, SAMPLE_VALUES // data.kind.n_values) if recipe.learns else 1
        rows = recipe.apply(data.samples(slice(count)), cache=split.parents[1])
        return shape_of(recipe, rows, part, splits.labels)

    for where, entry in entries.items():
        with located(where):
            lineup = lineup_of(entry.method, entry.grid, data.kind)
            found = recipes(
                data.kind, entry.preprocess, lineup.outlines(data.kind, len(data.index))
            )
            for part in splits.smallest, splits[FINAL]:
                shapes = [shape(recipe, part) for recipe in found]
                check_memory(search_of(entry.method, entry.grid, found, shapes), shapes, memory_gb)
