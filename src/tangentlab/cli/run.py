"""`tangentlab run`: Snakemake, on the workflow that came with the package."""

import gc
import io
import os
import signal
import sys
from argparse import ArgumentParser
from contextlib import redirect_stderr
from pathlib import Path
from typing import NoReturn

from tangentlab.config.text import check_file
from tangentlab.errors import InputError
from tangentlab.terminal import WATCHED, say

PACKAGE = Path(__file__).parents[1]
# A wheel carries the workflow inside the package; a checkout has it at the top.
HOME = PACKAGE / "packaged" if (PACKAGE / "packaged").is_dir() else PACKAGE.parents[1]
OWN_OUTPUT = ("dryrun", "touch", "logger", "verbose", "printshellcmds", "debug_dag", "no_hooks")


def run(arguments: list[str]) -> NoReturn:
    """The first `--verbose` is ours. A second one is Snakemake's, which adds its debugging."""
    arguments = snakemake_arguments(arguments)
    gc.set_threshold(200_000)  # Snakemake's start makes very many objects, and little garbage
    if "--verbose" in arguments:
        arguments.remove("--verbose")
        _hand_over(arguments)
    try:
        sys.exit(0 if _watched(arguments) else 1)
    except KeyboardInterrupt:
        if sys.stderr.isatty():
            sys.stderr.write("\r\x1b[K")  # the terminal has echoed the key
        say("Stopped. Finished work is kept: run again to go on.")
        raise


def _hand_over(arguments: list[str]) -> NoReturn:
    os.execv(sys.executable, [sys.executable, "-m", "snakemake", *arguments])


def _watched(arguments: list[str]) -> bool:
    """Whether the run succeeded. Whoever asks for a kind of Snakemake's output gets that."""
    from snakemake.cli import args_to_api, parse_args
    from snakemake.exceptions import print_exception
    from snakemake_interface_logger_plugins.registry import LoggerPluginRegistry

    from tangentlab.cli import watch

    def interrupt(*_: object) -> NoReturn:
        watch.interrupted.set()  # since Snakemake takes the exception for a failure
        raise KeyboardInterrupt

    try:
        with redirect_stderr(io.StringIO()):  # it names the profiles that it reads
            parser, given = parse_args(arguments)
    except (Exception, SystemExit) as stop:
        if getattr(stop, "code", 1) == 0:  # it has printed its help
            raise
        _hand_over(arguments)  # to say what is wrong with them
    if given.quiet is not None or any(getattr(given, option) for option in OWN_OUTPUT):
        _hand_over(arguments)
    LoggerPluginRegistry().register_plugin("tangentlab", watch)
    given.logger, os.environ[WATCHED] = ["tangentlab"], "1"
    signal.signal(signal.SIGINT, interrupt)
    try:
        success = args_to_api(given, parser)
    except Exception as error:
        print_exception(error)
        return False
    if watch.interrupted.is_set():
        raise KeyboardInterrupt
    return success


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
