"""Gaps and categories in a table, each turned into numbers as the training rows suggest."""

import numpy as np

from tangentlab.data.kinds.table import Table, medians
from tangentlab.numerics import Array, Embedding, Ints


class Fill(Embedding):
    """A gap becomes its column's median. Each `flagged` column adds one that is 1 at its gaps."""

    medians: Array
    flagged: Ints

    def transform(self, samples: Array) -> Array:
        gaps = np.isnan(samples)
        return np.hstack([np.where(gaps, self.medians, samples), gaps[:, self.flagged]])


def filled(rows: Array) -> Fill:
    return Fill(medians(rows), np.flatnonzero(np.isnan(rows).any(axis=0)))


class OneHot(Embedding):
    """The `columns` give way to a last one for each pair: 1 where that column holds that code."""

    columns: Ints
    codes: Array

    def transform(self, samples: Array) -> Array:
        others = np.delete(samples, self.columns, axis=1)
        return np.hstack([others, samples[:, self.columns] == self.codes])


def one_hot(rows: Array, kind: Table) -> OneHot:
    columns = np.array([kind.columns.index(name) for name in kind.categories], dtype=np.intp)
    codes = [np.unique(rows[:, column]) for column in columns]
    return OneHot(np.repeat(columns, list(map(len, codes))), np.concatenate([[], *codes]))
