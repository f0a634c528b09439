"""A table of new samples for a trained model, whose columns are known."""

from contextlib import suppress
from dataclasses import replace

from tangentlab.config.source import Source
from tangentlab.data.dataset import Dataset, Index
from tangentlab.data.kinds import Kind, positions
from tangentlab.data.kinds.spectra import SHORTEST_AXIS, Spectra, positions_in
from tangentlab.data.kinds.table import Table
from tangentlab.data.read.names import KNOWN, plain
from tangentlab.data.read.tables import folders
from tangentlab.data.read.tables.roles import is_bookkeeping, named_roles, naming
from tangentlab.data.read.tables.samples import (
    feature_values,
    open_sheet,
    sample_ids,
    starts_with_axis,
)
from tangentlab.data.read.tables.sheet import Sheet
from tangentlab.errors import InputError


def read_new(source: Source, like: Kind) -> Dataset:
    return _new_spectra(source, like) if isinstance(like, Spectra) else _as_trained(source, like)


def _new_spectra(source: Source, like: Spectra) -> Dataset:
    """In rows, in columns, or a single one beside its axis, whatever the training data's layout."""
    with suppress(InputError):
        sheet = open_sheet(source.place, source)
        if not source.samples_in and sum(column.is_numeric for column in sheet.columns) == 2:
            axis, values = folders.sample_of(sheet, source, like)
            if len(axis) >= SHORTEST_AXIS:
                index = Index([source.place.name])
                return Dataset(values[None], index, Table(len(axis), columns=axis))
    try:
        return _as_trained(source, like)
    except InputError:
        if source.samples_in or not starts_with_axis(source):
            raise
    return _as_trained(replace(source, samples_in="columns"), like)


def _as_trained(source: Source, like: Kind) -> Dataset:
    """In the training data's layout and encoding, unless the file is plainly in another."""

    def attempt(*keys: str) -> Dataset:
        kept = {key: like.reading.get(key) for key in keys if not getattr(source, key)}
        reading = replace(source, **kept)  # type: ignore[arg-type]
        return for_model(open_sheet(source.place, reading, like.columns), reading, like)

    if like.reading.keys() & {"samples_in", "encoding"}:
        for keys in ["samples_in"], []:
            with suppress(InputError):
                return attempt(*keys)
    return attempt("samples_in", "encoding")


def for_model(sheet: Sheet, source: Source, like: Kind) -> Dataset:
    """Only the model's columns are read, so the others may hold anything."""
    wanted, everything = like.columns, sheet.columns
    coded = like.categories if isinstance(like, Table) else []
    if isinstance(like, Spectra) and like.axis and not set(wanted) <= set(sheet.names):
        axis = list(positions_in(sheet.names)) if sheet.has_header else []
        wanted = axis if len(axis) >= SHORTEST_AXIS else wanted
    if wanted and (sheet.has_header or len(everything) > len(wanted)):
        names = [name or str(at) for at, name in enumerate(sheet.names, start=1)]
        features = [everything[at] for at in positions(wanted, names)]
    elif len(everything) == like.n_values and not sheet.has_header:
        features = everything
    else:
        named = named_roles(sheet, source, ()).values()
        free = (column for column in everything if column not in named and column.is_numeric)
        wanted, features = [], [column for column in free if not is_bookkeeping(column)]
    categories = [column for column, name in zip(features, wanted, strict=False) if name in coded]
    used = set(features)
    roles = named_roles(sheet, replace(source, label="none", group="none"), used)
    spare = (c for c in everything if c not in used and plain(c.name) not in KNOWN)
    ids = [roles["id"]] if "id" in roles else [] if source.id else naming(spare)
    values = feature_values(sheet, features, categories, source, like.reading.get("decimal"))
    kind = Table(len(features), categories=coded if wanted else [], columns=wanted)
    return Dataset(values, Index(sample_ids(sheet, next(iter(ids), None), source)), kind)
