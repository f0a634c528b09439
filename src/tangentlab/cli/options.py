"""The command line. Options for reading data are the keys of a `datasets` entry."""

import re
from argparse import SUPPRESS, ArgumentParser, BooleanOptionalAction
from collections.abc import Iterable

from tangentlab import __version__
from tangentlab.config.source import KEYS, READING


def _option(key: str) -> str:
    return f"--{key.replace('_', '-')}"


def as_options(message: str) -> str:
    """A reader's message names keys, as `key` or `key: value`. Here they are typed as options."""
    return re.sub(rf"`({'|'.join(KEYS)}):?(?=[` ])", lambda found: f"`{_option(found[1])}", message)


def parser() -> ArgumentParser:
    main = ArgumentParser("tangentlab", description="Recognition by manifold learning.")
    main.add_argument("--version", action="version", version=f"tangentlab {__version__}")
    commands = main.add_subparsers(dest="command", required=True)

    def command(name: str, does: str, keys: Iterable[str]) -> ArgumentParser:
        added = commands.add_parser(name, help=does, description=does, argument_default=SUPPRESS)
        reading = added.add_argument_group("reading the data")
        for key in keys:
            option = KEYS[key]["option"]
            switch = {"help": option["help"], "action": BooleanOptionalAction}
            reading.add_argument(_option(key), **option if option["metavar"] else switch)
        return added

    init = command("init", "look at the data, and write a config.yaml for it", KEYS)
    init.add_argument("data", metavar="DATA", help="a folder, archive, matrix file or table")
    init.add_argument("--force", action="store_true", help="replace an existing config.yaml")
    init.add_argument("--faces", action="store_true", help="recognise people in photographs")
    command(
        "run",
        "run the workflow here; --verbose shows Snakemake, which gets all other arguments",
        (),
    )
    for name, gives in ("predict", "class and margin"), ("transform", "coordinates"):
        apply = command(name, f"print each sample's {gives}, as CSV", READING)
        apply.add_argument("model", metavar="MODEL", help="a file in results/*/models/")
        apply.add_argument("inputs", metavar="INPUT", nargs="+", help="files, folders or archives")
    meaning = "add a column for each class, with its probability"
    commands.choices["predict"].add_argument("--probabilities", action="store_true", help=meaning)
    meaning = "answer for each window of a recording, and not once for the whole"
    commands.choices["predict"].add_argument("--windows", action="store_true", help=meaning)
    return main
