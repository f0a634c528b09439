"""Telling whether rows of numbers are flattened square images."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tangentlab.catalogue.values import Size
from tangentlab.config.source import Source
from tangentlab.data.dataset import Dataset
from tangentlab.data.kinds import Kind
from tangentlab.data.kinds.images import Images, as_images, white_of
from tangentlab.errors import InputError

SMALLEST_SIDE = 8
ROWS_LOOKED_AT = 500


def unflattened(dataset: Dataset, source: Source) -> Dataset:
    """Turn rows into images, where the source says or the values show that they are."""
    rows, index, size = np.asarray(dataset.samples), dataset.index, source.image_shape
    if size is None and (side := _square_side(rows)):
        images = _look_like_images(rows, side)
        size, other = (Size(side, side), "none") if images else (None, Size(side, side))
        index = replace(index, found=index.found | {"image_shape": str(size or "none")}).noting(
            f"Rows of {side * side} values {'look' if images else 'do not look'} like images of "
            f"{side}x{side}; `image_shape: {other}` says otherwise."
        )
    if not isinstance(size, Size):
        return replace(dataset, index=index)
    table = dataset.kind
    white = white_of(rows, table.column_major)
    kind = Images(
        *size, from_rows=True, white=white, columns=table.columns, column_major=table.column_major
    )
    if kind.n_values != rows.shape[1]:
        raise InputError(
            f"image_shape {size} has {kind.n_values} pixels, and a sample has {rows.shape[1]} "
            "values. Correct it."
        )
    return Dataset(as_images(rows, size, kind.column_major), index, kind)


def in_training_order(
    new: Dataset, like: Kind, column_major: bool | None, is_file: bool
) -> Dataset:
    """New rows of pixels, listed as a model's own rows were. column_major: what the user says.

    Rows do not show their order. An array is taken to have the training data's, but a file whose
    format has the other one by custom could have either.
    """
    if not isinstance(like, Images) or new.kind.image or (like.columns and new.kind.columns):
        return new
    has_order = like.from_rows or like.column_major
    if not has_order or new.kind.column_major == like.column_major:
        return new
    if column_major is None and is_file:
        raise InputError(
            "the pixel order of these rows is open: the training images went "
            f"{'column by column' if like.column_major else 'row by row'}, and in this format "
            "they usually do not. Give --column-major (column_major=True) if these go column by "
            "column, as in MATLAB, or --no-column-major (column_major=False) if row by row."
        )
    if column_major is None:
        return new
    rows = like.rows_of(as_images(like.matched_rows(new), like.shape, column_major))
    return replace(new, samples=rows)


def _square_side(rows: NDArray[Any]) -> int | None:
    side = math.isqrt(rows.shape[1])
    return side if side >= SMALLEST_SIDE and side * side == rows.shape[1] else None


def _look_like_images(rows: NDArray[Any], side: int) -> bool:
    """Pixels resemble those one place and one line away, except across the end of a line.

    A spectrum has no likeness at the distance of a line. A signal with that period has, but it
    runs on smoothly where a line would end.
    """
    values = rows[:: math.ceil(len(rows) / ROWS_LOOKED_AT)].astype(float)
    totals = values.sum(axis=1)
    if values.min() >= 0 and np.ptp(totals) <= 1e-3 * totals.mean():
        return False  # histograms, whose bins may well lie on a grid
    values -= values.mean(axis=0)
    lengths = np.linalg.norm(values, axis=0)
    values /= np.where(lengths > 0, lengths, 1)

    def unlikeness(lag: int) -> NDArray[Any]:
        return 1 - np.einsum("ij,ij->j", values[:, lag:], values[:, :-lag])

    along, across, far = unlikeness(1), unlikeness(side).mean(), unlikeness(side // 2).mean()
    ends = along[side - 1 :: side].mean()
    return bool(max(along.mean(), across) < 0.8 * far and ends > 1.3 * along.mean())
