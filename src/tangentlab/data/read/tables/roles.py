"""What each column of a table is for: label, name, group, split, feature or nothing."""

import fnmatch
import re
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tangentlab.config.source import Source
from tangentlab.data.dataset import PARTS
from tangentlab.data.read.names import BOOKKEEPING, LIKELY_LABELS, NAMES, UNITS, plain, tier
from tangentlab.data.read.tables.column import Column
from tangentlab.data.read.tables.header import ROW_NAMES
from tangentlab.data.read.tables.sheet import Sheet
from tangentlab.errors import InputError, first_few

MOMENT = re.compile(r"\d{1,4}[-/.]\w{1,3}[-/.]\d{1,4}|\d\d?:\d\d")
COUNTING_ROWS = 5
RISING_ROWS = 20
MOST_CATEGORIES = 100
MOST_CLASSES = 20  # for numbers that nothing else marks as labels
SERIAL_DIGITS = 6


class Assignment(NamedTuple):
    """categories: those of the features that are no quantities. unused: left out, unasked."""

    roles: dict[str, Column]
    splits: list[Column]
    features: list[Column]
    categories: list[Column]
    unused: list[Column]


def assign(sheet: Sheet, source: Source) -> Assignment:
    if source.labels == "none":
        source = replace(source, label=source.label or "none")
    wanted, declared = _listed(sheet, source, "features"), _listed(sheet, source, "categories")
    taken = _listed(sheet, source, "ignore")
    spelled_out = declared | {column for column in wanted if column.name in source.features}
    roles = named_roles(sheet, source, taken | spelled_out)
    given = set(source.changed())

    def free() -> list[Column]:
        used = {*taken, *roles.values()}
        return [column for column in sheet.columns if column not in used]

    splits = split_columns(sheet, (column for column in free() if column not in spelled_out))
    taken |= set(splits)
    open_columns = [column for column in free() if column not in spelled_out]
    if not {"label", "labels", "label_pattern"} & {*given, *roles}:
        roles |= _unnamed_label(sheet, open_columns, roles)
    spare = [column for column in free() if column not in wanted and column not in declared]
    if "id" not in {*given, *roles}:
        names = naming([*spare, *filter(None, [roles.get("group")])])
        roles |= {"id": names[0]} if names else {}
    serial = [] if sheet.has_header else _serial_numbers(spare)
    if "group" not in {*given, *roles}:
        names = [roles["id"]] if "id" in roles and "id" not in given else []
        repeated = [c for c in names + serial if _share(c) < 1 and plain(c.name) != "id"]
        roles |= {"group": repeated[0]} if repeated else {}
    if wanted:
        features = [column for column in free() if column in wanted or column in declared]
    else:
        features = [c for c in free() if c in declared or (c not in serial and _is_feature(c))]
    categories = [c for c in features if c in declared or not (c.is_numeric or c.is_empty)]
    used = set(free() if wanted else features)
    return Assignment(roles, splits, features, categories, [c for c in free() if c not in used])


def _listed(sheet: Sheet, source: Source, key: str) -> set[Column]:
    """The columns that the names or glob patterns under `key` stand for."""
    found, by_name = set(), dict(zip(sheet.names, sheet.columns, strict=True))
    for pattern in getattr(source, key):
        hits = [pattern] if pattern in by_name else fnmatch.filter(by_name, pattern)
        found |= {by_name[name] for name in hits} or {sheet.named(pattern, key)}
    return found


def named_roles(sheet: Sheet, source: Source, taken: Collection[Column]) -> dict[str, Column]:
    """The columns that the source names, and then those that have a role's usual name."""
    given = {role: getattr(source, role) for role in NAMES if getattr(source, role)}
    roles = {role: sheet.named(name, role) for role, name in given.items() if name != "none"}
    for role in (role for role in NAMES if role not in given):
        used = {*taken, *roles.values()}
        tiers = {c: tier(c.name, role) for c in sheet.columns if c not in used}
        fitting = {c: at for c, at in tiers.items() if at is not None and _fits(c, role, at)}
        found = [column for column, at in fitting.items() if at == min(fitting.values())]
        if found:
            roles[role] = found[0] if role == "id" else _only(found, role)
    return roles


def _fits(column: Column, role: str, tier: int) -> bool:
    """Whether the cells bear out a name that could also mean something else."""
    if column.is_empty or tier == 0 or role == "label":
        return role == "label" or not column.is_empty
    if column.is_numeric and column.plain is not None and not column.is_whole:
        return False
    if role == "id":
        return _share(column) == 1
    if not UNITS.fullmatch(plain(column.name)):
        return not {cell.lower() for cell in column.distinct} <= {"yes", "no", "true", "false"}
    # Many units with a few rows each. Replicates that count 1, 2, 3 are the reverse.
    return _share(column) < 1 and len(column.distinct) > (3 if "rep" in column.name.lower() else 1)


def _only(columns: list[Column], role: str) -> Column:
    """One that merely spells the first in another way is no rival to it."""
    rivals = [columns[0], *(c for c in columns[1:] if not _restates(c, columns[0]))]
    if len(rivals) > 1:
        raise InputError(
            f"{first_few([column.name for column in rivals])} could each be the {role}. "
            f"Name one with `{role}`, or give `{role}: none`."
        )
    return columns[0]


def _restates(column: Column, other: Column) -> bool:
    """The same classes under other names, or a mark for one of them."""
    pairs = set(zip(other.texts, column.texts, strict=True))
    marks = Counter(mark for _, mark in pairs)
    same = len(marks) == len(pairs) or (marks.keys() == {"0", "1"} and marks["1"] == 1)
    return len(pairs) == len(set(other.texts)) and same and len(other.texts) > 2 * len(pairs)


def _share(column: Column) -> float:
    """Of the cells that hold something, how many are the first of their kind."""
    return len(column.distinct) / max(1, len(column.texts) - column.texts.count(""))


def split_columns(sheet: Sheet, columns: Iterable[Column]) -> list[Column]:
    found = []
    for column in (c for c in columns if not c.is_numeric and not c.is_empty):
        parts = {c for c in column.distinct if c.lower() in PARTS}
        strays = [row for row, cell in enumerate(column.texts) if cell not in parts]
        trains = any(part.lower().startswith("train") for part in parts)
        if strays and trains and len(parts) > 1 and 2 * len(strays) < len(column.texts):
            raise InputError(
                f"{sheet.place(strays[0], column)} holds {column.texts[strays[0]]!r}, among "
                f"{first_few(sorted(parts))}. Correct it, or list the column under `ignore`."
            )
        found += [] if strays else [column]
    return found


def naming(columns: Iterable[Column]) -> list[Column]:
    """Those that hold another word in every row, or else in nearly every row."""
    words = (c for c in columns if c.names_rows or c.name == ROW_NAMES or not c.is_numeric)
    found = [c for c in words if all(c.texts) and _share(c) > 0.75]
    return sorted(found, key=lambda column: _share(column) < 1)


def _unnamed_label(sheet: Sheet, free: list[Column], roles: dict[str, Column]) -> dict[str, Column]:
    """Words that repeat, or whole numbers under a telling name, or else what seemed a group."""
    words = [c for c in free if not (c.is_numeric or c.is_empty) and _share(c) <= 0.75]
    words = [c for c in words if len(c.distinct) > 1 and not _is_moment(c)] or words[:1]
    words = [c for c in words if 2 * c.texts.count("") < len(c.texts) and not _is_moment(c)]
    # Where most samples are unlabelled, only its name tells the label from a column of remarks.
    sparse = (c for c in free if c not in words and not c.is_numeric and len(c.distinct) > 1)
    words += [c for c in sparse if LIKELY_LABELS.fullmatch(plain(c.name)) and not all(c.texts)]
    if "x" not in {name.lower() for name in sheet.names}:
        for column in free:
            if column.name.lower() == "y" and (column in words or column.is_whole):
                return {"label": column}
    if any(column.packed for column in free):  # the lists are the features
        free = [column for column in free if not column.packed and not is_bookkeeping(column)]
        named = likely_labels(free)
    else:
        named = likely_labels(c for c in free if LIKELY_LABELS.fullmatch(plain(c.name)))
    if words or named:
        last = likely_labels(c for c in free[-1:] if c not in named and not is_bookkeeping(c))
        return {"label": _only(words + named + last, "label")}
    if "group" in roles and plain(roles["group"].name).startswith(("subj", "person")):
        return {"label": roles.pop("group")} if not likely_labels(free[-1:]) else {}
    return {}


def likely_labels(columns: Iterable[Column]) -> list[Column]:
    """Those that hold a few whole numbers, many times each."""
    whole = (column for column in columns if column.is_whole)
    return [c for c in whole if 1 < len(c.distinct) <= min(MOST_CLASSES, len(c.texts) // 3)]


def _is_moment(column: Column) -> bool:
    return bool(MOMENT.match(max(column.distinct)))


def _is_feature(column: Column) -> bool:
    if column.is_empty or column.names_rows or is_bookkeeping(column):
        return False
    if column.is_numeric:
        return not _counts_rows(column)
    few = 1 < len(column.distinct) <= MOST_CATEGORIES and _share(column) <= 0.5
    return few and not _is_moment(column)


def is_bookkeeping(column: Column) -> bool:
    """Words or whole numbers under a name such as machine_id. A column NO may hold a gas."""
    name = plain(column.name)
    if not (BOOKKEEPING.fullmatch(name) or tier(name, "group") is not None):
        return False
    if column.is_numeric:
        return column.is_whole and not (name == "no" and _share(column) < 1)
    return not {cell.lower() for cell in column.distinct} <= {"yes", "no"}


def _counts_rows(column: Column) -> bool:
    """Consecutive whole numbers in any order, a long run of ever larger ones, or a clock."""
    clock = column.name.lower().startswith("time")
    if len(column.cells) < COUNTING_ROWS or not (clock or column.is_whole):
        return False
    values = column.numbers("." if column.plain is not None else ",")
    rising = (np.diff(values) > 0).all()
    if not column.is_whole:
        return bool(rising)
    return bool((rising and len(values) >= RISING_ROWS) or (np.diff(np.sort(values)) == 1).all())


def _serial_numbers(columns: list[Column]) -> list[Column]:
    """With no names to go by: the one column of long numbers that nearly all differ, if early."""
    long = (c for c in columns if c.is_whole and (c.numbers() >= 10 ** (SERIAL_DIGITS - 2)).all())
    found = [c for c in long if np.median(c.numbers()) >= 10 ** (SERIAL_DIGITS - 1)]
    alone = len(found) == 1 and found[0] in columns[:3] and len(found[0].cells) >= RISING_ROWS
    return found if alone and _share(found[0]) > 0.9 else []
