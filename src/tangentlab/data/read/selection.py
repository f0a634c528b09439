"""Picking samples, and reading labels, by their names."""

import fnmatch
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from tangentlab.config.source import Source
from tangentlab.data.dataset import Dataset, Index, encode
from tangentlab.errors import InputError, first_few


def spellings(name: str) -> list[str]:
    """A path, then ever less of its folders, each with and without the extension."""
    parts, suffix = name.split("/"), PurePosixPath(name).suffix
    tails = ("/".join(parts[start:]) for start in range(len(parts)))
    return [form for tail in tails for form in (tail, tail.removesuffix(suffix))]


def selected(dataset: Dataset, source: Source) -> Dataset:
    """Apply `samples`, the patterns and `classes` to samples that have been read."""
    if source.samples:
        dataset = dataset.take(named_samples(dataset.index.ids, source))
    dataset = replace(dataset, index=with_patterns(dataset.index, source))
    return dataset.take(named_classes(dataset.index, source)) if source.classes else dataset


def with_patterns(index: Index, source: Source) -> Index:
    """Take labels and groups from the samples' names, where the source has a pattern for them."""
    if source.label_pattern:
        index = replace(index, labels=_captured(index.ids, "label_pattern", source.label_pattern))
    if source.group_pattern:
        index = replace(index, groups=_captured(index.ids, "group_pattern", source.group_pattern))
    return index


def _captured(names: list[str], key: str, written: str) -> list[str]:
    """The pattern sees the file's name alone, unless it holds a slash."""
    pattern, whole = re.compile(written), "/" in written
    found = [pattern.search(name if whole else name.rpartition("/")[2]) for name in names]
    missed = [name for name, match in zip(names, found, strict=True) if not (match and match[1])]
    if missed:
        raise InputError(
            f"{key} {written!r} does not match {first_few(missed)}. "
            "Change it, or leave those out with `samples`."
        )
    return [match[1] for match in found if match]


def named_samples(names: list[str], source: Source) -> list[int]:
    """The positions that `samples` keeps."""
    if not source.samples:
        return list(range(len(names)))
    kept = _matching(names, source.samples, "samples", spellings)
    return [row for row, name in enumerate(names) if name in kept]


def named_classes(index: Index, source: Source) -> list[int]:
    """The positions that `classes` keeps."""
    if not source.classes:
        return list(range(len(index)))
    if index.labels is None:
        raise InputError("`classes` needs labels, and there are none. Give labels, or remove it.")
    kept = _matching(encode(index.labels)[0], source.classes, "classes", lambda name: [name])
    return [row for row, label in enumerate(index.labels) if label in kept or not label]


def _matching(
    names: Sequence[str], patterns: list[str], key: str, forms: Callable[[str], list[str]]
) -> set[str]:
    owners: dict[str, list[str]] = {}
    for name in names:
        for form in forms(name):
            owners.setdefault(form, []).append(name)
    kept: set[str] = set()
    for pattern in patterns:
        hits = [pattern] if pattern in owners else fnmatch.filter(owners, pattern)
        if not hits:
            raise InputError(
                f"{key}: {pattern!r} matches nothing. Correct it; there are {first_few(names)}."
            )
        kept.update(name for hit in hits for name in owners[hit])
    return kept
