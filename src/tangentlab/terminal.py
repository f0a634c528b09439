"""Text for a terminal: users' names cannot steer it, and lines break between words."""

import os
import sys
import textwrap
from typing import TextIO

FAILED = "Error: "
WATCHED = "TANGENTLAB_WATCHED"  # set for the jobs of a run that shows its own progress and errors
WIDEST = 100


def printable(line: str) -> str:
    return "".join(each if each.isprintable() else repr(each)[1:-1] for each in line)


def say(text: str, stream: TextIO | None = None, hanging: int = 0) -> None:
    """Only a terminal gets its lines wrapped, so that a log can be searched."""
    stream = stream or sys.stderr
    lines = list(map(printable, text.expandtabs().split("\n")))
    if stream.isatty():
        wrapper = textwrap.TextWrapper(
            min(os.get_terminal_size(stream.fileno()).columns or WIDEST, WIDEST),
            subsequent_indent=" " * hanging,
            break_long_words=False,
            break_on_hyphens=False,
        )
        lines = list(map(wrapper.fill, lines))
    encoded = "\n".join(lines).encode(stream.encoding, "backslashreplace")
    print(encoded.decode(stream.encoding), file=stream, flush=True)
