"""What each column of a table is for: label, name, group, split, feature or nothing."""

import fnmatch
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tangentlab.config.source import Source
from tangentlab.data.dataset import PARTS
from tangentlab.data.read.tables.sheet import Sheet
from tangentlab.errors import InputError, first_few
from tangentlab.numerics import Array

# For each role, the names that claim it. An earlier set goes before a later one.
USUAL = {
    "label": [{"label", "labels"}, {"class", "target", "gnd", "category", "class_id", "label_id"}],
    "group": [
        {"group", "groups", "group_id"},
        {
            f"{unit}{end}"
            for unit in ("patient", "subject", "recording", "video")
            for end in ("", "_id")
        },
    ],
    "id": [
        {"id"},
        {"sample_id", "sample", "file", "filename", "file_name", "image", "path", "name"},
    ],
}
KNOWN = {name for tiers in USUAL.values() for names in tiers for name in names}
CODES = re.compile(r"(.*_)?id|fold|labels?|class|target|groups?")
COUNTERS = re.compile(r"|#|n[or]\.?|row_?(no|num|number)?|idx|index|unnamed:_\d+|_*index_level.*")
COUNTING_ROWS = 5
RISING_ROWS = 20


class Columns(NamedTuple):
    """Positions. numeric: to be read as numbers. unused: left out without the source saying so."""

    roles: dict[str, int]
    splits: list[int]
    numeric: list[int]
    unused: list[int]


def assign(sheet: Sheet, source: Source) -> Columns:
    if source.labels == "none":
        source = replace(source, label=source.label or "none")
    splits, listed = split_columns(sheet), _listed(sheet, source, "features")
    taken = {*splits, *_listed(sheet, source, "ignore")}
    spelled_out = {column for column in listed if sheet.names[column] in source.features}
    roles = named_roles(sheet, source, taken | spelled_out)

    def free() -> list[int]:
        return sorted(set(range(len(sheet.names))) - taken - set(roles.values()))

    wordy = {column for column in free() if column not in listed and not sheet.is_numeric(column)}
    if not {"label", "labels", "label_pattern"} & {*source.changed(), *roles}:
        label = _unnamed_label(sheet, sorted(wordy), free(), roles)
        roles.update(label)
    if "id" not in {*source.changed(), *roles} and (
        names := naming(sheet, sorted(wordy & {*free()}))
    ):
        roles["id"] = names[0]
    if listed:
        return Columns(roles, splits, [column for column in free() if column in listed], [])
    unused = {column for column in free() if column in wordy or is_bookkeeping(sheet, column)}
    return Columns(roles, splits, sorted({*free()} - unused), sorted(unused))


def split_columns(sheet: Sheet) -> list[int]:
    return [
        column
        for column in range(len(sheet.names))
        if {cell.lower() for cell in sheet.first_cells(column)} <= PARTS
    ]


def plain(name: str) -> str:
    """Sample ID, sampleId and sample-id are all sample_id."""
    return re.sub(r"[\s-]+|(?<=[a-z])(?=I[dD]$)", "_", name).lower()


def open_sheet(path: Path, source: Source, columns: list[str] | None = None) -> Sheet:
    given = [getattr(source, role) for role in USUAL if getattr(source, role)]
    return Sheet(path, source, KNOWN | {name.lower() for name in given + (columns or [])})


def named_roles(sheet: Sheet, source: Source, taken: set[int]) -> dict[str, int]:
    """The columns that the source names, and then those that have a role's usual name."""
    given = {role: getattr(source, role) for role in USUAL if getattr(source, role)}
    roles = {role: sheet.position(name, role) for role, name in given.items() if name != "none"}
    for role in (role for role in USUAL if role not in given):
        for names in USUAL[role]:
            used = taken | set(roles.values())
            found = [
                c for c, name in enumerate(sheet.names) if plain(name) in names and c not in used
            ]
            if role == "id" and "id" not in names:
                found = [column for column in found if not _repeats(sheet, column)][:1]
            if found:
                roles[role] = _only(sheet, found, role)
                break
    return roles


def _only(sheet: Sheet, columns: list[int], role: str) -> int:
    if len(columns) > 1:
        raise InputError(
            f"{first_few([sheet.names[column] for column in columns])} could each be the {role}. "
            f"Name one with `{role}`, or give `{role}: none`."
        )
    return columns[0]


def _repeats(sheet: Sheet, column: int) -> bool:
    return len(set(sheet.first_cells(column))) < len(sheet.head)


def naming(sheet: Sheet, columns: Iterable[int]) -> list[int]:
    """Those that hold a different word in every row."""
    words = (c for c in columns if not sheet.is_numeric(c) and all(sheet.first_cells(c)))
    return [column for column in words if not _repeats(sheet, column)]


def _listed(sheet: Sheet, source: Source, key: str) -> set[int]:
    """The columns that the names or glob patterns under `key` stand for."""
    found = set()
    for pattern in getattr(source, key):
        hits = [] if pattern in sheet.names else fnmatch.filter(sheet.names, pattern)
        found |= {sheet.position(name, key) for name in hits or [pattern]}
    return found


def _unnamed_label(
    sheet: Sheet, wordy: list[int], free: list[int], roles: dict[str, int]
) -> dict[str, int]:
    """Words that repeat, or whole numbers under the name y, or else what seemed a group."""
    found = [c for c in wordy if _repeats(sheet, c) and any(sheet.first_cells(c))]
    found = [c for c in found if all(sheet.first_cells(c))] or found
    names = {name.lower() for name in sheet.names}
    for column in free:
        is_y = sheet.names[column].lower() == "y" and "x" not in names
        if is_y and (column in found or _is_whole(sheet, column)):
            return {"label": column}
    if found:
        return {"label": _only(sheet, found, "label")}
    if "group" in roles and plain(sheet.names[roles["group"]]).startswith("subject"):
        return {"label": roles.pop("group")}
    return {}


def _is_whole(sheet: Sheet, column: int) -> bool:
    return all(re.fullmatch(r"-?\d+([.,]0+)?", cell) for cell in sheet.first_cells(column))


def is_bookkeeping(sheet: Sheet, column: int) -> bool:
    """Whole numbers under a name such as machine_id. A column NO may hold a gas instead."""
    name = plain(sheet.names[column])
    counts = COUNTERS.fullmatch(name) and not (name == "no" and _repeats(sheet, column))
    return bool(counts or CODES.fullmatch(name)) and _is_whole(sheet, column)


def counts_rows(name: str, values: Array) -> bool:
    """Consecutive whole numbers in any order, a long run of ever larger ones, or a clock."""
    if len(values) < COUNTING_ROWS:
        return False
    rising = (np.diff(values) > 0).all()
    if (values % 1).any():
        return bool(rising and name.lower().startswith("time"))
    return bool((rising and len(values) >= RISING_ROWS) or (np.diff(np.sort(values)) == 1).all())


def likely_labels(sheet: Sheet, columns: list[int]) -> list[str]:
    """The names of those that hold a few whole numbers, many times each."""
    few = (c for c in columns if 1 < len(set(sheet.first_cells(c))) <= len(sheet.head) // 4)
    return [sheet.names[column] for column in few if _is_whole(sheet, column)]
