"""The command line. Options for reading data are the keys of a `datasets` entry."""

import re
from argparse import SUPPRESS, ArgumentParser, BooleanOptionalAction
from typing import Any

from tangentlab.data.formats import READING


def _header(value: str) -> int | str:
    return value if value == "none" else int(value)


def _one(metavar: str, meaning: str, **more: Any) -> dict[str, Any]:
    return {"metavar": metavar, "help": meaning} | more


KEYS: dict[str, dict[str, Any]] = {
    "labels": _one("FILE", "a table or file of labels, a variable, or none"),
    "label_pattern": _one("REGEX", "its first group, in a file's name, is the label"),
    "group_pattern": _one("REGEX", "its first group, in a file's name, is the group"),
    "classes": _one("GLOB", "keep these classes; may be repeated", action="append"),
    "samples": _one("GLOB", "keep these samples; may be repeated", action="append"),
    "eyes": _one("TABLE", "eye centres, by which faces are aligned"),
    "aligned": {"help": "the faces are aligned by the eyes already", "action": "store_true"},
    "variable": _one("NAME", "the variable that holds the samples"),
    "samples_in": {"help": "where the samples lie in a matrix", "choices": ["rows", "columns"]},
    "image_shape": _one("HxW", "rows are images of this size, or none"),
    "column_major": {"help": "pixels are listed by column", "action": BooleanOptionalAction},
    "label": _one("COLUMN", "the labels, or none"),
    "id": _one("COLUMN", "the samples' names, or none"),
    "group": _one("COLUMN", "what must not straddle training and test, or none"),
    "features": _one("GLOB", "use only these columns; may be repeated", action="append"),
    "ignore": _one("GLOB", "leave these columns out; may be repeated", action="append"),
    "header": _one("ROW", "the row of column names, or none", type=_header),
    "sheet": _one("NAME", "the sheet of a workbook"),
    "decimal": _one("MARK", "the decimal mark: a point or a comma", choices=[".", ","]),
    "encoding": _one("NAME", "of a table that is not UTF-8, such as cp1252 or utf-16"),
}


def _option(key: str) -> str:
    return f"--{key.replace('_', '-')}"


def as_options(message: str) -> str:
    """A reader's message names keys, as `key` or `key: value`. Here they are typed as options."""
    return re.sub(rf"`({'|'.join(KEYS)}):?(?=[` ])", lambda found: f"`{_option(found[1])}", message)


def parser() -> ArgumentParser:
    main = ArgumentParser("tangentlab", description="Recognition by manifold learning.")
    commands = main.add_subparsers(dest="command", required=True)

    def command(name: str, does: str, keys: Any) -> ArgumentParser:
        added = commands.add_parser(name, help=does, description=does, argument_default=SUPPRESS)
        reading = added.add_argument_group("reading the data")
        for key in keys:
            reading.add_argument(_option(key), **KEYS[key])
        return added

    init = command("init", "look at the data, and write a config.yaml for it", KEYS)
    init.add_argument("data", metavar="DATA", help="a folder, archive, matrix file or table")
    init.add_argument("--force", action="store_true", help="replace an existing config.yaml")
    command("run", "run the workflow here; all arguments go to Snakemake", ())
    for name, gives in ("predict", "class and margin"), ("transform", "coordinates"):
        apply = command(name, f"print each sample's {gives}, as CSV", READING)
        apply.add_argument("model", metavar="MODEL", help="a file in results/*/models/")
        apply.add_argument("inputs", metavar="INPUT", nargs="+", help="files, folders or archives")
    return main
