"""Whose a file in the results folder is: ours as we wrote it, ours but changed, or the user's."""

import json
import logging
import os
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path

from tangentlab.errors import InputError
from tangentlab.files import atomic, checksum, remove_drafts

RECORDS = ".tangentlab"  # beside the products, since it has to outlast the cache
# Each kind of product, and what every one of ours contains. This tells them without a record.
MARKS = {
    "report.html": rb"<title>tangentlab report",
    "*/summary.csv": rb"^method,selection,accuracy_mean,",
    "*/predictions.csv": rb"^method,split,sample,label,predicted",
    "*/choices.csv": rb"^method,split,params,inner_score,",
    "*/proposed.csv": rb"^(\xef\xbb\xbf)?\"?sample\W+predicted\W+probability",
    "*/table.tex": rb"\\hline\nMethod & Validated ",
    "*/embeddings/*.csv": rb"^sample,label,y1\b",
    "*/models/*.h5": rb"tangentlab model",
    "*/figures/*.pdf": rb"/Creator \(tangentlab [0-9a-f]{12}\)",
}
OF_A_METHOD = ("grid-", "embedding-", "reconstructions-")  # figures; its name follows
ENDS = 2**16  # bytes at either end in which a mark is sought; a PDF has it at the back

log = logging.getLogger(__name__)


class Ledger:
    """The size and checksum of each product as it was last written, in a file of its own."""

    def __init__(self, results: Path) -> None:
        self.results = results

    def is_ours(self, path: Path) -> bool:
        """Whether tangentlab wrote this file, though it may have been damaged or edited since."""
        if not path.is_file():
            return False
        if record := self._record(path):
            return path.stat().st_size in (0, record[0]) or path.suffix == ".h5" or _marked(path)
        return _marked(path)

    def is_unchanged(self, path: Path) -> bool:
        return path.is_file() and self._record(path) == _state(path)

    def products(self) -> list[Path]:
        return sorted(p for kind in MARKS for p in self.results.glob(kind) if self.is_ours(p))

    def require_free(self, paths: Iterable[Path]) -> None:
        """Refuse unless these can be written without loss to the user."""
        taken = set[Path]()
        for path in paths:
            taken |= {folder for folder in path.parents if folder.is_file()}
            if os.path.lexists(path) and not self.is_ours(path):
                taken.add(path)
        if taken:
            raise InputError(
                f"the run would overwrite {', '.join(map(str, sorted(taken)))}, which tangentlab "
                "did not write. Move that away, or set `results` to another folder."
            )

    def make_way(self, paths: list[Path]) -> None:
        """Before these are written. An edit cannot be told from damage, so both are kept."""
        self.require_free(paths)
        for path in paths:
            remove_drafts(path)
            if path.exists() and not (self.is_unchanged(path) or _backup(path).exists()):
                with atomic(_backup(path)) as draft:
                    shutil.copy2(path, draft)
                log.warning("%s may hold your changes, and is kept as %s.", path, _backup(path))

    def enter(self, paths: list[Path]) -> None:
        """After these are written. A backup that equals the new file has nothing to keep."""
        for path in paths:
            state = _state(path)
            _backup(path).unlink(missing_ok=True)
            if state != self._own_record(path):
                remove_drafts(self._place(path))
                with atomic(self._place(path)) as draft:
                    draft.write_text(json.dumps(state))

    @contextmanager
    def replacing(self, paths: list[Path]) -> Iterator[None]:
        self.make_way(paths)
        yield
        self.enter(paths)

    def withdraw(self, path: Path) -> None:
        """Delete a product that no longer holds, unless someone has changed it."""
        if self.is_unchanged(path):
            path.unlink()
            self._place(path).unlink(missing_ok=True)

    def _place(self, path: Path) -> Path:
        return self.results / RECORDS / "written" / f"{path.relative_to(self.results)}.json"

    def _own_record(self, path: Path) -> list[int] | None:
        with suppress(OSError, ValueError, TypeError):
            size, value = json.loads(self._place(path).read_text())
            return [size, value]
        return None

    def _record(self, path: Path) -> list[int] | None:
        if (record := self._own_record(path)) or path not in self._sized:
            return record
        size, written = self._sized[path]
        return [size, checksum(path) if path.stat().st_mtime < written + 10 else -1]

    @cached_property
    def _sized(self) -> dict[Path, tuple[int, float]]:
        """The receipts of 0.1.0 give only each file's size, and by their own time its age."""
        found: dict[Path, tuple[int, float]] = {}
        for receipt in self.results.glob("cache/*/*-????????????.json"):
            with suppress(OSError, ValueError, LookupError, TypeError):
                sizes, written = json.loads(receipt.read_text())["sizes"], receipt.stat().st_mtime
                found |= {self.results / name: (sizes[name], written) for name in sizes}
        return found


def _state(path: Path) -> list[int]:
    return [path.stat().st_size, checksum(path)]


def _backup(path: Path) -> Path:
    return path.with_name(f"{path.name}.{checksum(path):08x}.bak")


def _marked(path: Path) -> bool:
    with path.open("rb") as stream:
        ends = stream.read(ENDS)
        stream.seek(max(ENDS, path.stat().st_size - ENDS))
        ends += stream.read()
    return any(path.match(kind) and re.search(mark, ends) for kind, mark in MARKS.items())
