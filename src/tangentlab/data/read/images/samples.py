"""A folder or archive of images: which files count, and whose they are."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from tangentlab.catalogue.values import Size
from tangentlab.config.source import Source
from tangentlab.data.dataset import PARTS, Dataset, Index, require_distinct
from tangentlab.data.formats import MATRICES, TABLES
from tangentlab.data.kinds import Kind
from tangentlab.data.kinds.images import image_set
from tangentlab.data.read.images.decoding import decode, is_image
from tangentlab.data.read.images.eyes import CROP, aligned
from tangentlab.data.read.images.pixels import grey, reduced
from tangentlab.data.read.members import Members, members
from tangentlab.data.read.selection import named_classes, named_samples, with_patterns
from tangentlab.errors import InputError, first_few, located
from tangentlab.progress import with_bar


def read(source: Source, like: Kind | None) -> Dataset:
    if source.image_shape and (not source.eyes or source.image_shape == "none"):
        raise InputError("image files have their own shape. To resize, use preprocess.size.")
    path = source.place
    with members(path) as files:
        index = _listed(path, files)
        return decoded(files, index if like else _labelled(index, source), source, like)


def decoded(files: Members, index: Index, source: Source, like: Kind | None) -> Dataset:
    """The images that `index` names, in its order."""
    given = source.image_shape if isinstance(source.image_shape, Size) else None
    crop = given or (like.image if like else None) or CROP
    eyes = {}
    if source.eyes:
        from tangentlab.data.read.tables.side_tables import read_eyes

        eyes = read_eyes(index.ids, source)
    wanted, remarks = set(index.ids), Counter[str]()
    images: dict[str, NDArray[Any]] = {}
    chosen = [(name, opener) for name, opener in files if name in wanted]
    for name, opener in with_bar(chosen, len(chosen), "reading"):
        with located(name), opener() as stream:
            image = grey(decode(stream, remarks))
            image = aligned(image, eyes[name], crop) if eyes else image
        images[name] = reduced(image)
        remarks["Large images, reduced on reading"] += images[name] is not image
    index = index.noting(*(f"{remark}: {count}." for remark, count in (+remarks).items()))
    return image_set([images[name] for name in index.ids], index, aligned=bool(eyes))


def _listed(path: Path, files: Members) -> Index:
    # A saved web page keeps its pictures in NAME_files.
    pages = {re.sub(r"\.html?$", "_files", name) for name, _ in files if ".htm" in name}
    names, skipped = list[str](), list[str]()
    for name, opener in files:
        counts = name.rpartition("/")[0] not in pages and is_image(name, opener)
        (names if counts else skipped).append(name)
    if not names:
        beside = [file.name for file in sorted(path.iterdir())] if path.is_dir() else skipped
        others = [name for name in beside if Path(name).suffix.lower() in MATRICES | TABLES]
        hint = f" For a table or a matrix, give the unpacked file itself: {first_few(others)}."
        raise InputError(
            "found no images. Give a folder, zip or tar of images, a matrix file (.mat, .npz, "
            f".npy, .h5, IDX) or a table (.csv, .tsv, .xlsx, .parquet).{hint if others else ''}"
        )
    require_distinct(names)
    if len(names) > 1:
        from natsort import natsorted

        names = natsorted(sorted(names), key=lambda name: name.split("/"))
    return Index(
        names, notes=[f"Skipped, not being samples: {first_few(skipped)}."] if skipped else []
    )


def _labelled(index: Index, source: Source) -> Index:
    """Folders are read before `samples` applies, so that a selection cannot change a label."""
    if not source.labels and not source.label_pattern:
        index = _by_folder(index)
    index = with_patterns(index.take(named_samples(index.ids, source)), source)
    if source.labels not in (None, "none"):
        from tangentlab.data.read.tables.side_tables import with_label_table

        index = with_label_table(index, source)
    return index.take(named_classes(index, source))


def _by_folder(index: Index, depth: int = 0) -> Index:
    """The class is the first level of folders at which the images part ways."""
    paths = [name.split("/") for name in index.ids]
    nested = [row for row, parts in enumerate(paths) if len(parts) > depth + 1]
    if not nested:
        note = "No class folders, so no labels. `labels` or `label_pattern` would give some."
        return index.noting(note)
    if len(nested) < len(paths):
        loose = [name for name in index.ids if name.count("/") <= depth]
        if len(loose) >= len(nested):
            raise InputError(
                f"some images are in folders, and {first_few(loose, 3)} are not. Move them into "
                "class folders, or give `label_pattern` or `labels` (`labels: none` for no labels)."
            )
        note = f"Skipped, being in no class's folder: {first_few(loose)}."
        return _by_folder(index.take(nested).noting(note), depth)
    folders = [parts[depth] for parts in paths]
    if len(set(folders)) == 1:
        return _by_folder(index, depth + 1)
    if {folder.lower() for folder in folders} <= PARTS:
        parts = ["train" if folder.lower().startswith("train") else "test" for folder in folders]
        note = f"{first_few(sorted(set(folders)))} are parts of a split, not classes."
        index = replace(index, extra={"split": parts}).noting(note)
        return _by_folder(index, depth + 1)
    notes = index.notes
    if len({tuple(parts[depth:-1]) for parts in paths}) > len(set(folders)):
        notes = [
            *notes,
            f"Classes are the upper folders, such as {folders[0]!r}. `label_pattern` can take "
            "another level, and `group_pattern` can keep each lower folder in one part of a split.",
        ]
    return replace(index, labels=folders, notes=notes)
