"""Digests of code and data: what Snakemake does not watch by itself."""

import ast
import hashlib
import json
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from importlib.util import resolve_name
from pathlib import Path
from typing import Any

from tangentlab.files import atomic, listing, sample_files

PACKAGE = Path(__file__).parents[1]

Lister = Callable[[Path], list[tuple[str, Path]]]


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def signature(path: Path, files: Lister = listing) -> str:
    """Changes whenever a file at or below `path` is written, added, removed or renamed."""
    states = ((name, file.stat()) for name, file in files(path))
    return digest([(name, s.st_size, s.st_mtime_ns, s.st_ctime_ns) for name, s in states])


class Digests:
    """Reads a file again only when its signature is not the one remembered in `memo`."""

    def __init__(self, memo: Path) -> None:
        self._memo, self._changed = memo, False
        self._known: dict[str, Any] = {}
        self._modules: dict[str, tuple[str, list[str]]] = {}
        with suppress(OSError, ValueError):
            self._known = json.loads(memo.read_text())

    def remember(self) -> None:
        """The memo only saves time, so a folder that cannot take it is no error."""
        if self._changed:
            with suppress(OSError), atomic(self._memo) as draft:
                draft.write_text(json.dumps(self._known))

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

    def code(self, modules: Iterable[str]) -> str:
        """Of these modules and all that they import from the package, comments aside."""
        found, waiting = {}, list(modules)
        while waiting:
            module = waiting.pop()
            if module not in found:
                if module not in self._modules:
                    self._modules[module] = self._cached(_syntax, _source(module))
                found[module], imported = self._modules[module]
                waiting += imported
        return digest(found)


def sample_content(path: Path) -> str:
    return content(path, sample_files)


def content(path: Path, files: Lister = listing) -> str:
    if path.is_dir():
        return digest([(name, content(file)) for name, file in files(path)])
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _source(module: str) -> Path:
    path = PACKAGE.joinpath(*module.split("."))
    return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")


def _syntax(path: Path) -> tuple[str, list[str]]:
    package = ".".join(path.relative_to(PACKAGE.parent).parent.parts)
    tree, imported = ast.parse(path.read_bytes()), {package}
    if path.name == "__init__.py":
        imported.add(package.rpartition(".")[0])
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            node.body = node.body[ast.get_docstring(node, clean=False) is not None :]
        imported.update(_imports(node, package))
    own = (name.partition(".")[2] for name in imported if name.split(".")[0] == "tangentlab")
    return digest(ast.dump(tree)), sorted(name for name in own if _source(name).is_file())


def _imports(node: ast.AST, package: str) -> list[str]:
    if isinstance(node, ast.ImportFrom):
        module = resolve_name("." * node.level + (node.module or ""), package)
        return [module, *(f"{module}.{alias.name}" for alias in node.names)]
    return [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
