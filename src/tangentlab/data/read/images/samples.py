"""A folder or archive of images: which files count, and whose they are."""

import re
from collections import Counter
from pathlib import Path

import numpy as np

from tangentlab.catalogue.values import Size
from tangentlab.config.source import Source
from tangentlab.data.dataset import Dataset, Index
from tangentlab.data.kinds import Kind
from tangentlab.data.read.images.decoding import decode, is_image
from tangentlab.data.read.images.gathering import Gathering
from tangentlab.data.read.images.pixels import has_white, planes
from tangentlab.data.read.labelling import in_natural_order, labelled
from tangentlab.data.read.members import Members, members
from tangentlab.errors import InputError, first_few, located
from tangentlab.numerics import Array
from tangentlab.progress import with_bar


def read(source: Source, like: Kind | None) -> Dataset:
    if source.image_shape and (not source.eyes or source.image_shape == "none"):
        raise InputError("image files have their own shape. To resize, use preprocess.size.")
    path = source.place
    with members(path) as files:
        index = _listed(path, files)
        return decoded(files, index if like else labelled(index, source), source, like)


def decoded(files: Members, index: Index, source: Source, like: Kind | None) -> Dataset:
    """The images that `index` names, in its order."""
    crop = source.image_shape if isinstance(source.image_shape, Size) else None
    gathering, eyes = Gathering(like, bool(source.crop), crop), {}
    if source.eyes:
        from tangentlab.data.read.tables.side_tables import read_eyes

        eyes = read_eyes(index.ids, source)
        index = _with_eyes(index, eyes, leave_out=like is None)
    wanted, remarks = set(index.ids), Counter[str]()
    white: int | None = 255
    chosen = [(name, opener) for name, opener in files if name in wanted]
    for name, opener in with_bar(chosen, len(chosen), "reading"):
        with located(name), opener() as stream:
            image = decode(stream, remarks)
            white = white if has_white(image) else None
            gathering.add(name, planes(image, gathering.in_colour), eyes.get(name))
    index = index.noting(*(f"{remark}: {count}." for remark, count in remarks.items()))
    return gathering.dataset(index, aligned=bool(eyes) and not gathering.faces, white=white)


def _with_eyes(index: Index, eyes: dict[str, Array], leave_out: bool) -> Index:
    """A model answers for every sample that it is given, so only training leaves some out."""
    kept = [row for row, name in enumerate(index.ids) if np.isfinite(eyes[name]).all()]
    missing = [name for name in index.ids if not np.isfinite(eyes[name]).all()]
    if not missing:
        return index
    if not (kept and leave_out):
        raise InputError(f"the table of eyes has gaps for {first_few(missing)}. Fill them in.")
    return index.take(kept).noting(f"Left out, having no eyes in the table: {first_few(missing)}.")


def _listed(path: Path, files: Members) -> Index:
    # A saved web page keeps its pictures in NAME_files.
    pages = {re.sub(r"\.html?$", "_files", name) for name, _ in files if ".htm" in name}
    names, skipped = list[str](), list[str]()
    for name, opener in files:
        counts = name.rpartition("/")[0] not in pages and is_image(name, opener)
        (names if counts else skipped).append(name)
    if not names:
        held = skipped or sorted(file.name for file in path.glob("*"))
        raise InputError(
            f"found no images{f', only {first_few(held)}' if held else ': it is empty'}. Give a "
            "folder, zip or tar of images. For a table or a matrix, give the unpacked file itself."
        )
    names = in_natural_order(names)
    return Index(
        names, notes=[f"Skipped, not being samples: {first_few(skipped)}."] if skipped else []
    )
