"""Faults in a configuration file's text, which Snakemake's loader passes over or leaves unnamed."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import yaml

from tangentlab.errors import InputError, located


def check_file(path: str | Path) -> None:
    with located(path):
        try:
            _check(Path(path).read_text(encoding="utf-8"))
        except OSError as error:
            raise InputError(
                f"cannot read it: {error.strerror}. `tangentlab init DATA` writes a configuration."
            ) from None
        except (UnicodeError, yaml.reader.ReaderError):
            raise InputError("its encoding is not plain UTF-8 text. Save it as UTF-8.") from None


def _check(text: str) -> None:
    with suppress(ValueError):
        json.loads(text)
        text = text.replace("\t", " ")  # JSON allows tabs
    try:
        root = yaml.compose(text, yaml.SafeLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        if "'\\t'" in str(error.problem):
            raise InputError(f"line {line} has a tab. Use spaces.") from None
        raise InputError(
            f"line {line}: {error.problem}. Check the indentation and brackets, and put text "
            "that has a backslash, a colon or a * in single quotes."
        ) from None
    if not isinstance(root, yaml.MappingNode):
        raise InputError("it holds no settings. Write the keys datasets and experiments.")
    for node in _nodes(root, set()):
        if isinstance(node, yaml.MappingNode):
            _check_keys(node)
        elif node.tag.endswith(":int") and re.fullmatch(r"0\d+|\d+(:\d+)+", node.value):
            raise InputError(
                f"line {node.start_mark.line + 1}: YAML does not read {node.value} as it is "
                "written. Put a name in quotes, and write a number without leading zeros."
            )


def _nodes(node: yaml.Node, seen: set[int]) -> Iterator[yaml.Node]:
    if id(node) in seen:
        return
    seen.add(id(node))
    yield node
    if isinstance(node, yaml.CollectionNode):
        for item in node.value:
            for child in item if isinstance(item, tuple) else [item]:
                yield from _nodes(child, seen)


def _check_keys(mapping: yaml.MappingNode) -> None:
    lines: dict[str, int] = {}
    for key, _ in mapping.value:
        name, line = str(key.value), key.start_mark.line + 1
        if name in lines:
            raise InputError(
                f"{name!r} is given twice, on lines {lines[name]} and {line}, and only the last "
                "would count. Remove or rename one."
            )
        lines[name] = line
