"""`tangentlab run`: Snakemake, on the workflow that came with the package."""

import os
import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import NoReturn

from tangentlab.config.text import check_file
from tangentlab.errors import InputError

PACKAGE = Path(__file__).parents[1]
# A wheel carries the workflow inside the package; a checkout has it at the top.
HOME = PACKAGE / "packaged" if (PACKAGE / "packaged").is_dir() else PACKAGE.parents[1]


def run(arguments: list[str]) -> NoReturn:
    command = [sys.executable, "-m", "snakemake", *snakemake_arguments(arguments)]
    os.execv(sys.executable, command)


def snakemake_arguments(arguments: list[str]) -> list[str]:
    """Presets and profiles may go by their names. A file that is here comes first."""
    peek = ArgumentParser("tangentlab run", add_help=False, allow_abbrev=False)
    peek.add_argument("--configfile", "--configfiles", nargs="+", default=[])
    peek.add_argument("--profile", type=_profile, action="append", default=[])
    named, others = peek.parse_known_args(arguments)
    named.configfile = list(map(_preset, named.configfile))
    peek.add_argument("--directory", "-d", default=".")
    peek.add_argument("--help", "-h", "--version", "-v", action="store_true")
    peek.add_argument("--cores", "-c", "--jobs", "-j", nargs="?", const="all")
    given, _ = peek.parse_known_args(others)
    for file in [] if given.help else named.configfile or [Path(given.directory) / "config.yaml"]:
        check_file(file)
    sized = given.cores or named.profile or "SNAKEMAKE_PROFILE" in os.environ
    own = [*([] if sized else ["--cores", "all"]), "--snakefile", str(HOME / "Snakefile")]
    files = ["--configfile", *named.configfile] if named.configfile else []
    own += [f"--profile={profile}" for profile in named.profile]
    # The default profile says --nolock too, but a working folder may have one of its own.
    return [*own, "--nolock", *others, *files]


def _profile(name: str) -> str:
    packaged = HOME / "workflow" / "profiles" / name.removeprefix("workflow/profiles/")
    return str(packaged) if packaged.is_dir() and not Path(name).exists() else name


def _preset(name: str) -> str:
    presets = {file.stem: file for file in (HOME / "workflow" / "presets").glob("*.yaml")}
    stem = name.removeprefix("workflow/presets/").removesuffix(".yaml")
    if not Path(name).is_file() and stem not in presets:
        raise InputError(f"{name} is neither a file nor a preset: {', '.join(sorted(presets))}.")
    return name if Path(name).is_file() else str(presets[stem])
