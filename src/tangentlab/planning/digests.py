"""Digests of code and data: what Snakemake does not watch by itself."""

import ast
import hashlib
import json
import os
import sys
import sysconfig
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from tangentlab.catalogue.methods import METHODS
from tangentlab.data.folders import sample_files
from tangentlab.files import atomic, checksum, listing

PACKAGE = Path(__file__).parents[1]
MEMO = Path(".snakemake/tangentlab/digests.json")
# These only name things. A method's line counts as a part of its module instead.
TABLES_OF_NAMES = ("catalogue/methods.py", "catalogue/parts.py")

Lister = Callable[[Path], list[tuple[str, Path]]]


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def short(value: Any) -> str:
    return digest(value)[:12]


def signature(path: Path, files: Lister = listing) -> str:
    """Changes whenever a file at or below `path` is written, added, removed or renamed."""
    states = ((name, file.stat()) for name, file in files(path))
    return digest([(name, s.st_size, s.st_mtime_ns, s.st_ctime_ns) for name, s in states])


class Digests:
    """Reads a file again only when its signature is not the one remembered in `memo`."""

    def __init__(self, memo: Path = MEMO) -> None:
        self._memo, self._changed = memo, False
        self._known: dict[str, Any] = {}
        with suppress(OSError, ValueError):
            self._known = json.loads(memo.read_text())

    def remember(self) -> None:
        """The memo only saves time, so a folder that cannot take it is no error."""
        if self._changed:
            with suppress(OSError), atomic(self._memo) as draft:
                draft.write_text(json.dumps(self._known))
            self._changed = False

    def _cached(self, work: Callable[[Path], Any], path: Path, files: Lister = listing) -> Any:
        key = f"{work.__name__} {os.path.abspath(path)}"  # noqa: PTH100
        now = signature(path, files)
        if self._known.get(key, [None])[0] != now:
            self._known[key], self._changed = [now, work(path)], True
        return self._known[key][1]

    def data(self, path: Path) -> str:
        """Of a file, its SHA-256. Of a folder, a digest of every name and content in it."""
        return self._cached(content, path)

    def samples(self, path: Path) -> str:
        """As `data`, but of a folder only what a reader looks at."""
        return self._cached(sample_content, path, sample_files)

    def checksum(self, path: Path) -> int:
        return self._cached(checksum, path)

    def code(self) -> dict[str, str]:
        """For each of the package's files, a digest of its syntax tree: no comment counts."""
        files = {file.relative_to(PACKAGE).as_posix(): file for file in PACKAGE.rglob("*.py")}
        found = {name: self._cached(_syntax, files[name]) for name in files}
        for spec in METHODS.values():
            stem = spec.module.replace(".", "/")
            for name in found.keys() & {f"{stem}.py", f"{stem}/__init__.py"}:
                found[name] = short([found[name], spec.name, spec.projects, spec.chooses])
        return {name: found[name] for name in found if name not in TABLES_OF_NAMES}


def sample_content(path: Path) -> str:
    return content(path, sample_files)


def content(path: Path, files: Lister = listing) -> str:
    if path.is_dir():
        return digest([(name, content(file)) for name, file in files(path)])
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _syntax(path: Path) -> str:
    """A file that does not parse troubles only the jobs that import it."""
    try:
        tree = ast.parse(path.read_bytes())
    except SyntaxError:
        return short(content(path))
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            node.body = node.body[ast.get_docstring(node, clean=False) is not None :]
    return short(ast.dump(tree))


def outside_code(since: float) -> dict[str, str]:
    """The loaded source files that no installed package holds, such as a user's own method.

    One that was written after `since` may not be what ran, and gets no digest.
    """
    files = {getattr(module, "__file__", None) or "" for module in list(sys.modules.values())}
    ours = (str(PACKAGE), sysconfig.get_path("stdlib"), sysconfig.get_path("scripts"))
    found = (Path(file) for file in files if file.endswith(".py") and not file.startswith(ours))
    return {
        f"./{os.path.relpath(path)}": ""
        if since < path.stat().st_mtime <= time.time()
        else _syntax(path)
        for path in found
        if path.is_file() and not {"site-packages", "dist-packages"} & set(path.parts)
    }


def source_digest(path: Path) -> str | None:
    return _syntax(path) if path.is_file() else None
