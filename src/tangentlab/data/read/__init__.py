"""From an entry of `datasets` to a data set. Each reader is imported only when it is needed."""

from dataclasses import replace
from importlib import import_module

from tangentlab.config.source import KEYS, Source
from tangentlab.data.dataset import Dataset, require_distinct, require_finite
from tangentlab.data.formats import format_of
from tangentlab.data.kinds import Kind
from tangentlab.data.kinds.table import Table
from tangentlab.errors import InputError, located


def read_dataset(source: Source, like: Kind | None = None) -> Dataset:
    """like: what a trained model takes. With it, labels are not looked for."""
    if source.builtin:
        from tangentlab.data.read.builtin import read_builtin

        return read_builtin(source)
    with located(source.place):
        try:
            source.place.stat()
            dataset = _read(source, like)
        except OSError as error:
            which = "it" if error.filename in (None, str(source.place)) else error.filename
            raise InputError(
                f"cannot read {which}: {error.strerror or error}. Check the path."
            ) from None
        require_distinct(dataset.index.ids)
        require_finite(dataset)
        if isinstance(dataset.kind, Table) and like is None:
            from tangentlab.data.read.images.flattened import unflattened

            dataset = unflattened(dataset, source)
    return as_declared(dataset, source)


def as_declared(dataset: Dataset, source: Source) -> Dataset:
    return replace(dataset, kind=replace(dataset.kind, aligned=True)) if source.aligned else dataset


def _read(source: Source, like: Kind | None) -> Dataset:
    """The reader of a format is `read` in its folder's module `samples`."""
    found = format_of(source.place)
    for key in KEYS.keys() & source.changed():
        if found not in (KEYS[key]["only"] or [found]):
            raise InputError(f"`{key}` is not for this kind of data ({found}). Remove it.")
    return import_module(f"{__name__}.{found}.samples").read(source, like)
