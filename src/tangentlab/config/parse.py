"""From the values of a configuration file to its sections."""

from collections.abc import Mapping
from typing import Any

from pydantic import TypeAdapter, ValidationError

from tangentlab.config.root import Config
from tangentlab.config.section import BadValue
from tangentlab.errors import InputError


def parse(values: Mapping[str, Any]) -> Config:
    """The error names every section that is wrong."""
    try:
        return TypeAdapter(Config).validate_python(values)
    except ValidationError as errors:
        raise InputError("\n".join(map(_explain, errors.errors()))) from None


def _explain(error: Mapping[str, Any]) -> str:
    keys = [part for part in error["loc"] if isinstance(part, str) and part != "[key]"]
    if error["type"] == "value_error":
        what = error["ctx"]["error"]
        keys += [what.key] if isinstance(what, BadValue) else []
    elif error["type"] == "missing":
        what = "this key is missing. Add it."
    else:
        what = f"{error['msg'][0].lower()}{error['msg'][1:]}, not {error['input']!r}."
    return f"{'.'.join(keys)}: {what}" if keys else str(what)
