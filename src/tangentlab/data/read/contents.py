"""What a folder or archive holds, if not images: recordings, or a table for each sample."""

import re

import numpy as np

from tangentlab.config.source import Source
from tangentlab.data.formats import PARQUET, SOUNDS, TABLES, suffix_of
from tangentlab.data.kinds import Kind
from tangentlab.data.read.labelling import data_names
from tangentlab.data.read.members import members
from tangentlab.data.read.rows import SHORTEST_WINDOW, oscillates
from tangentlab.data.read.signals.files import TIME
from tangentlab.data.read.tables.folders import is_partitioned
from tangentlab.data.read.tables.header import is_ordered
from tangentlab.data.read.tables.sheet import Sheet, parsed
from tangentlab.errors import located

SPECTRAL = re.compile(r"wave|freq|shift|lambda|m/z|\b(nm|k?hz|cm|ppm)\b", re.I)


def format_within(source: Source, like: Kind | None) -> str | None:
    with members(source.place) as files:
        names = data_names(files, source)
        suffixes = set(map(suffix_of, names))
        if not names or source.kind == "images":
            return None
        if suffixes <= PARQUET and is_partitioned(source.place):
            return "tables"
        if source.means_signals or suffixes & SOUNDS:
            return "signals"
        if not like and len(names) == 1 and "/" not in names[0]:
            return None  # a table or matrix of all the samples
        if source.kind or (like and suffixes <= TABLES):
            return "tables"
        if source.variable or not suffixes <= TABLES:
            return "signals"
        with located(names[0]), dict(files)[names[0]]() as stream:
            return "signals" if _is_recording(parsed(stream.read(), source), source) else "tables"


def _is_recording(sheet: Sheet, source: Source) -> bool:
    """By the name of its axis, or else by its values: time starts at 0 or moves in small steps."""
    columns = [column for column in sheet.columns if column.is_numeric]
    if not columns or len(sheet.lines) < SHORTEST_WINDOW or SPECTRAL.search(columns[0].name):
        return False
    if TIME.fullmatch(sheet.columns[0].name):
        return True
    first, *others = sheet.numbers(columns, source.decimal)
    if not (others and is_ordered(first)):
        return any(oscillates(values[None]) for values in (first, *others))
    like_time = first[0] <= 1 or 0 < first[1] - first[0] <= 0.02
    return bool(like_time and any(oscillates(np.atleast_2d(values)) for values in others))
