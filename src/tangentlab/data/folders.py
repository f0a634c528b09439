"""Which files of a folder are samples. The readers and the folder's digest both ask here."""

import re
from pathlib import Path

from tangentlab.data.formats import DATA, IMAGES, sample_names, suffix_of
from tangentlab.files import is_litter, listing
from tangentlab.ownership import MARKS, RECORDS

TEXT = re.compile(rb"(?!P[1-7fF]\s+[#\d])[^\0-\x06\x0e-\x1a]*")  # but not a plain PGM or its kin
WRITTEN = ("cache/*/*-????????????.*", *MARKS, "*.bak")


def sample_files(path: Path) -> list[tuple[str, Path]]:
    """What a reader is offered, bar the notes under other names that it will skip."""
    offered = offered_files(path)
    return [(name, file) for name, file in offered if not (name and _is_note(file))]


def offered_files(path: Path) -> list[tuple[str, Path]]:
    """By relative name, the files that could be samples: no settings, results or logs."""
    if not path.is_dir():
        return listing(path)
    files = {
        name: file
        for name, file in listing(path, _may_hold_samples)
        # A pipe would block; a broken link is an error.
        if not is_litter(name) and (file.is_file() or not file.exists())
    }
    if holds_results(path):
        files = {name: files[name] for name in files if not any(map(Path(name).match, WRITTEN))}
    names = sample_names(list(files))
    if any(map(_is_table, names)):  # but images under odd names may outnumber them
        others = sample_names([name for name in files if not _is_table(name)])
        names = others if sum(not _is_note(files[n]) for n in others) > len(names) else names
    return [(name, files[name]) for name in names]


def holds_results(folder: Path) -> bool:
    if any((folder / mark).exists() for mark in (RECORDS, "cache/ingest", "logs/ingest")):
        return True
    return (folder / "report.html").exists() and any(folder.glob("*/summary.csv"))


def _may_hold_samples(folder: Path) -> bool:
    return not (is_litter(folder.name) or (folder / "pyvenv.cfg").exists() or holds_results(folder))


def _is_table(name: str) -> bool:
    return suffix_of(name) in DATA


def _is_note(file: Path) -> bool:
    """Text under a name that tells nothing, such as README."""
    if suffix_of(file.name) in IMAGES or _is_table(file.name):
        return False
    with file.open("rb") as stream:
        return bool(TEXT.fullmatch(stream.read(512)))
