"""Formats that declare their columns: Parquet, ARFF, LIBSVM, and a data frame."""

import io
from typing import Any

import numpy as np

from tangentlab.data.dataset import text
from tangentlab.data.read.limits import check_values
from tangentlab.data.read.tables.column import Column


def parquet_columns(content: bytes) -> list[Column]:
    from pyarrow import BufferReader
    from pyarrow.parquet import ParquetFile

    file = ParquetFile(BufferReader(content))
    check_values(file.metadata.num_rows * file.metadata.num_columns, "the table")
    return arrow_columns(file.read())


def arrow_columns(table: Any) -> list[Column]:
    index = (table.schema.pandas_metadata or {}).get("index_columns", [])
    named = zip(table.column_names, table.columns, strict=True)
    return [Column(text(name), cells, names_rows=name in index) for name, cells in named]


def arff_columns(content: bytes, encoding: str | None) -> list[Column]:
    from scipy.io.arff import loadarff

    rows, about = loadarff(io.StringIO(content.decode(encoding or "utf-8-sig"), newline=None))
    return [
        Column(name.strip("'\""), rows[name].tolist(), nominal=sort == "nominal")
        for name, sort in zip(about.names(), about.types(), strict=True)
    ]


def libsvm_columns(content: bytes, names: list[str]) -> list[Column]:
    """names: a model's columns. One that is zero throughout has no trace in such a file."""
    from sklearn.datasets import load_svmlight_file

    rows, labels = load_svmlight_file(io.BytesIO(content), zero_based=True)
    width = max([rows.shape[1], *(int(name) + 1 for name in names if name.isdecimal())])
    check_values(len(labels) * width, "the table")
    rows.resize(len(labels), width)
    start = 0 if 0 in rows.indices or "0" in names else 1
    features = (Column(str(at), cells) for at, cells in enumerate(rows.T.toarray()) if at >= start)
    return [Column("label", labels), *features]


def frame_columns(frame: Any) -> list[Column]:
    def cells(series: Any) -> Any:
        values = np.asarray(series)
        if values.dtype.kind in "biuf":
            return values
        return list(map(text, values.tolist()))

    return [Column(text(name), cells(frame[name])) for name in frame.columns]
