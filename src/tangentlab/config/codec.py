"""Settings as JSON and back, so that a job gets them with the types that they were given."""

import json
from typing import Any

from tangentlab.catalogue.values import Size
from tangentlab.config.root import Config
from tangentlab.config.section import Section

TYPE = "$type"
TYPES: dict[str, Any] = {each.__name__: each for each in (Size, Config, *Section.__subclasses__())}


def encode(settings: Any) -> str:
    return json.dumps(_tagged(settings))


def _tagged(value: Any) -> Any:
    if isinstance(value, Section | Size):
        fields = value.changed() if isinstance(value, Section) else value._asdict()
        return {TYPE: type(value).__name__} | _tagged(fields)
    if isinstance(value, dict):
        return {key: _tagged(inner) for key, inner in value.items()}
    return [_tagged(inner) for inner in value] if isinstance(value, list) else value


def decode(text: str) -> Any:
    def typed(fields: dict[str, Any]) -> Any:
        return TYPES[fields.pop(TYPE)](**fields) if isinstance(fields.get(TYPE), str) else fields

    return json.loads(text, object_hook=typed)
