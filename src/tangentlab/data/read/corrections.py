"""Labels that a user has checked: some rows of proposed.csv, saved as a table of their own."""

from dataclasses import replace
from pathlib import Path

from tangentlab.config.source import Source
from tangentlab.csv_output import FORMULA
from tangentlab.data.dataset import NO_LABEL, Index
from tangentlab.data.read.tables.samples import open_sheet
from tangentlab.errors import InputError, first_few, located


def corrected(index: Index, path: str) -> Index:
    """The first column names the sample, and the second its class. An empty class is skipped."""
    with located(path):
        sheet = open_sheet(Path(path), Source(header=1))
        if len(sheet.columns) < 2 or sheet.names[0].lower() != "sample":
            raise InputError("its first row must be sample, predicted, as in proposed.csv.")
        names, classes = ([_as_typed(cell) for cell in each.texts] for each in sheet.columns[:2])
        known = set(index.ids)  # beside a test set of the same names, they had this in front
        names = [name if name in known else name.removeprefix("train/") for name in names]
        rows = [pair for pair in zip(names, classes, strict=True) if pair[1] not in NO_LABEL]
        given = dict(rows)
        if strays := sorted(given.keys() - known):
            raise InputError(f"no sample is named {first_few(strays)}. Correct or remove the rows.")
        if twice := sorted({name for name, label in rows if given[name] != label}):
            raise InputError(f"{first_few(twice)} got two classes. Keep one row for each sample.")
    before = index.labels or [""] * len(index)
    note = f"{len(given)} label(s) are from {Path(path).name}."
    if new := sorted(set(given.values()) - set(before)):
        note += f" These classes occur only there: {first_few(new)}."
    labels = [given.get(name, label) for name, label in zip(index.ids, before, strict=True)]
    return replace(index, labels=labels).noting(note)


def _as_typed(cell: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from running it."""
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell[1:]) else cell
