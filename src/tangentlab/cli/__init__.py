"""The `tangentlab` command. Each subcommand imports only what it needs, when it runs."""

import io
import os
import sys
from importlib import import_module

from tangentlab.cli.options import as_options, parser
from tangentlab.errors import InputError
from tangentlab.terminal import say


def main(argv: list[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        if argv[:1] == ["run"]:
            from tangentlab.cli.run import run

            run(argv[1:])
        options = vars(parser().parse_args(argv))
        command = options.pop("command")
        module = import_module(f"tangentlab.cli.{'init' if command == 'init' else 'apply'}")
        getattr(module, command)(**options)
        sys.stdout.flush()
    except InputError as error:
        say(f"Error: {as_options(str(error))}")
    except BrokenPipeError:
        # Whoever read the output has had enough. Python would complain once more on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        say(f"Error: {error}. Put that right, and try again.")
    except KeyboardInterrupt:
        return 130
    else:
        return 0
    return 1
