"""Reading a table of 20,000 × 100, beside pandas: `python -m benchmarks.reading`."""

import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.harness import duration, timed
from tangentlab.config.source import Source
from tangentlab.data.read import read_dataset

MOST_OF_PANDAS = 1.5
PARQUET_SECONDS = 0.2


def main() -> None:
    random = np.random.default_rng(0)
    values = random.normal(size=(20_000, 100))
    frame = pd.DataFrame(values).add_prefix("f").assign(label=random.choice(list("abc"), 20_000))
    seconds = {}
    with TemporaryDirectory() as folder:
        for name in "csv", "parquet":
            path = Path(folder, f"table.{name}")
            getattr(frame, f"to_{name}")(path, index=False)
            ours, dataset = timed(partial(read_dataset, Source(path=[str(path)])), budget=2)
            theirs, _ = timed(partial(getattr(pd, f"read_{name}"), path), budget=1)
            np.testing.assert_array_equal(dataset.samples, values)
            seconds[name] = ours, theirs
            print(f"{name}: {duration(ours)}; pandas {duration(theirs)}")
    ours, theirs = seconds["csv"]
    if ours > MOST_OF_PANDAS * theirs or seconds["parquet"][0] > PARQUET_SECONDS:
        sys.exit("A target is missed.")


if __name__ == "__main__":
    main()
