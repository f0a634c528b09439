"""What the folders around images say: their class, their group, and their part of a split."""

from collections import defaultdict
from dataclasses import replace

from tangentlab.data.dataset import PARTS, Index
from tangentlab.errors import InputError, first_few


def by_folder(index: Index, grouped: bool, depth: int = 0) -> Index:
    """The class is the first level of folders at which the images part ways."""
    folders = _folders(index, depth)
    nested = [row for row, folder in enumerate(folders) if folder]
    if not nested:
        note = "No class folders, so no labels. `labels` or `label_pattern` would give some."
        return index.noting(note)
    if len(nested) < len(index):
        loose = [name for name in index.ids if name.count("/") <= depth]
        if len(loose) >= len(nested):
            raise InputError(
                f"some images are in folders, and {first_few(loose, 3)} are not. Move them into "
                "class folders, or give `label_pattern` or `labels` (`labels: none` for no labels)."
            )
        note = f"Skipped, being in no class's folder: {first_few(loose)}."
        return by_folder(index.take(nested).noting(note), grouped, depth)
    if len(set(folders)) == 1:
        return by_folder(index, grouped, depth + 1)
    if _are_parts(folders):
        return by_folder(_with_split(index, folders), grouped, depth + 1)
    labels = ["" if name.lower() in ("unlabelled", "unlabeled") else name for name in folders]
    if any(labels) and _are_parts(list(filter(None, labels))):
        raise InputError("the unlabelled images lie beside the parts. Move them into train/.")
    return _within_classes(replace(index, labels=labels), grouped, depth + 1)


def _within_classes(index: Index, grouped: bool, depth: int) -> Index:
    """The group is the next level at which they part ways. `found` gets the pattern for it.

    One name under two classes is one group: if it is one patient that prevents a leak, and if it
    is only a number it does no harm.
    """
    folders = _folders(index, depth)
    if not any(folders):
        return index
    if _are_parts(folders) and len(set(folders)) > 1:
        return _within_classes(_with_split(index, folders), grouped, depth + 1)
    held = defaultdict[str, set[str]](set)
    for label, folder in zip(index.labels or [], folders, strict=True):
        held[label].add(folder)
    wrapped = sum(len(names) == 1 and "" not in names for names in held.values())
    divided = any(len(names - {""}) > 1 for names in held.values())
    if not (grouped and divided and 2 * wrapped <= len(held)):
        return _within_classes(index, grouped, depth + 1)
    pattern = f"^{'[^/]+/' * depth}([^/]+)"
    return replace(index, found=index.found | {"group_pattern": pattern}).noting(
        f"The folders within a class, such as {next(filter(None, folders))!r}, are groups. "
        "`group: none` says otherwise, and `label_pattern` can make them the classes."
    )


def _folders(index: Index, depth: int) -> list[str]:
    """Each image's folder at this level, or "" where it has none."""
    return ["".join(name.split("/")[:-1][depth : depth + 1]) for name in index.ids]


def _are_parts(folders: list[str]) -> bool:
    return {folder.lower() for folder in folders} <= PARTS


def _with_split(index: Index, folders: list[str]) -> Index:
    note = f"{first_few(sorted(set(folders)))} are parts of a split, not classes."
    return replace(index, extra={"split": folders}).noting(note)
