"""From an entry of `datasets` to a data set. Each reader is imported only when it is needed."""

from dataclasses import replace
from importlib import import_module

from tangentlab.config.source import KEPT, KEYS, Source
from tangentlab.data.dataset import Dataset, require_distinct, require_finite
from tangentlab.data.formats import format_of
from tangentlab.data.kinds import Kind
from tangentlab.data.kinds.signals import Signals
from tangentlab.data.kinds.table import Table
from tangentlab.errors import InputError, first_few, located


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
        if like is None:
            if source.corrections:
                from tangentlab.data.read.corrections import corrected

                dataset = replace(dataset, index=corrected(dataset.index, source.corrections))
            dataset = for_training(_with_unlabelled_noted(dataset), source)
    return as_declared(dataset, source)


def _with_unlabelled_noted(dataset: Dataset) -> Dataset:
    index = dataset.index
    if not index.labels or all(index.labels):
        return dataset
    if not any(index.labels):
        raise InputError("every label is missing. Fill them in, or give `labels: none`.")
    missing = [name for name, label in zip(index.ids, index.labels, strict=True) if not label]
    note = f"{len(missing)} sample(s) have no label, and only train: {first_few(missing, 3)}."
    return replace(dataset, index=index.noting(note))


def for_training(dataset: Dataset, source: Source) -> Dataset:
    from tangentlab.data.read.features import with_gaps_noted

    if isinstance(dataset.kind, Table):
        dataset = with_gaps_noted(dataset)
    require_finite(dataset)
    if isinstance(dataset.kind, Table):
        from tangentlab.data.read.rows import as_its_kind

        dataset = as_its_kind(dataset, source)
    if isinstance(dataset.kind, Signals) and dataset.kind.ready_cut:
        from tangentlab.data.read.signals.windows import cut_further

        dataset = cut_further(dataset, source)
    found, wanted = dataset.kind.name, "signals" if source.means_signals else source.kind
    if wanted not in (None, found):
        raise InputError(f"these are {found}, and cannot be read as {wanted}. Remove `kind`.")
    keys = dataset.index.found | source.changed()
    reading = dataset.kind.reading | {key: keys[key] for key in KEPT if key in keys}
    return replace(dataset, kind=replace(dataset.kind, reading=reading))


def as_declared(dataset: Dataset, source: Source) -> Dataset:
    return replace(dataset, kind=replace(dataset.kind, aligned=True)) if source.aligned else dataset


def _read(source: Source, like: Kind | None) -> Dataset:
    found = format_of(source.place)
    try:
        return _read_as(found, source, like)
    except InputError:
        # Asking only now spares an archive of images from being listed twice.
        from tangentlab.data.read.contents import format_within

        if found != "images" or not (within := format_within(source, like)):
            raise
    return _read_as(within, source, like)


def _read_as(found: str, source: Source, like: Kind | None) -> Dataset:
    """The reader of a format is `read` in its folder's module `samples`."""
    for key in KEYS.keys() & source.changed():
        if found not in (KEYS[key]["only"] or [found]):
            raise InputError(f"`{key}` is not for this kind of data ({found}). Remove it.")
    return import_module(f"{__name__}.{found}.samples").read(source, like)
