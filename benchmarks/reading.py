"""Reading a table of 20,000 × 100, beside pandas."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.harness import duration, publish, timed
from tangentlab.config.source import Source
from tangentlab.data.read import read_dataset

TURNS = 8


def rows(folder: Path) -> Iterator[list[str]]:
    random = np.random.default_rng(0)
    values = random.normal(size=(20_000, 100))
    frame = pd.DataFrame(values).add_prefix("f").assign(label=random.choice(list("abc"), 20_000))
    for name in "CSV", "Parquet":
        path = folder / f"table.{name.lower()}"
        getattr(frame, f"to_{name.lower()}")(path, index=False)
        read = partial(read_dataset, Source(path=[str(path)]))
        np.testing.assert_array_equal(read().samples, values)
        readers = read, partial(getattr(pd, f"read_{name.lower()}"), path)
        turns = [[timed(reader, budget=0.3)[0] for reader in readers] for _ in range(TURNS)]
        ours, theirs = np.min(turns, axis=0)
        yield [name, duration(ours), duration(theirs), f"{ours / theirs:.2f}× its time"]


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        header = ["format", "time", "pandas", "ratio"]
        publish("measurements/speed.md", "reading", header, rows(Path(scratch)))
