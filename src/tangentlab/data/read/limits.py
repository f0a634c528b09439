"""How large an input may be. Each limit is checked before the memory is spent."""

from tangentlab.errors import InputError

MAX_PIXELS = 150_000_000
MAX_UNPACKED = 8 * 2**30
MAX_VALUES = 2**30
KEPT_PIXELS = 2**17  # larger images are reduced to this as they are read
NO_MEMORY = "there is not enough memory to read it. Use a part of it, or a machine with more."


def check_unpacked(size: int) -> None:
    if size > MAX_UNPACKED:
        raise InputError(
            f"it unpacks to more than the limit of {MAX_UNPACKED // 2**30} GiB. "
            "Unpack it yourself, or use a part of it."
        )


def check_values(count: int, name: str) -> None:
    if count > MAX_VALUES:
        raise InputError(
            f"{name} has {count:,} values, and the limit is {MAX_VALUES:,}. Use a part of it."
        )
