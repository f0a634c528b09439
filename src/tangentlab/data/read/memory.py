"""Training samples that are handed over in Python."""

from dataclasses import replace
from typing import Any

from tangentlab.config.source import Source
from tangentlab.data.dataset import Dataset, Index
from tangentlab.data.read import for_training
from tangentlab.data.read.matrices.samples import from_stack
from tangentlab.data.read.tables.samples import from_sheet
from tangentlab.data.read.tables.sheet import in_memory


def training_set(samples: Any, index: Index, source: Source) -> Dataset:
    """samples: a data frame, or what `from_stack` takes. Its labels and groups are the index's."""
    if not hasattr(samples, "columns"):
        return for_training(from_stack(samples, index, source), source)
    table = from_sheet(in_memory(samples), replace(source, label="none", group="none", id="none"))
    return for_training(replace(table, index=index.noting(*table.index.notes)), source)
