"""The error that users are meant to read, and phrases for its message."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager


class InputError(ValueError):
    """Data or a setting that cannot be used. The message gives the cause and the remedy."""


@contextmanager
def located(where: object) -> Iterator[None]:
    """Put a file's or a setting's name in front of any InputError raised inside."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{where}: {error}") from None


def first_few(names: Sequence[object], most: int = 8) -> str:
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(repr(name) for name in names[:most]) + more


def unknown(what: str, name: object, known: Iterable[str]) -> str:
    from difflib import get_close_matches

    known = sorted(known)
    nearest = get_close_matches(str(name).lower(), known, n=1, cutoff=0.5)
    hint = f" Did you mean {nearest[0]!r}?" if nearest else ""
    return f"unknown {what} {name!r}.{hint} Known: {', '.join(known)}."
