"""What every section of the configuration is, and how its values are checked."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import MISSING, dataclass, field, fields
from typing import Annotated, Any, ClassVar, Self, TypeVar, dataclass_transform

from tangentlab.catalogue.values import COUNT, SHARE, Check, Grid, Size, at_least
from tangentlab.errors import InputError, unknown

T = TypeVar("T")


class BadValue(InputError):
    def __init__(self, key: str, message: object) -> None:
        super().__init__(message)
        self.key = key


@dataclass(frozen=True)
class Checked:
    """In an annotation: `check` sees the value as written or, with `last`, once it has its type."""

    check: Callable[[Any], Any]
    last: bool = False

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        from pydantic import AfterValidator, BeforeValidator

        validator = AfterValidator(self.check) if self.last else BeforeValidator(self.check)
        return validator.__get_pydantic_core_schema__(source, handler)


def listed(value: Any) -> list[Any]:
    if value == []:
        raise InputError("the list is empty. Give a value, or leave the setting out.")
    return value if isinstance(value, list) else [value]


Listed = Annotated[list[T], Checked(listed)]
Count = Annotated[int, Checked(COUNT)]
Several = Annotated[int, Checked(at_least(2))]
Seed = Annotated[int, Checked(at_least(0))]
Share = Annotated[float, Checked(SHARE)]


def known_keys(values: Any, known: Iterable[str]) -> Mapping[str, Any]:
    values, known = {} if values is None else values, list(known)
    if not isinstance(values, Mapping):
        raise InputError(f"{values!r} is not a set of keys. Write key: value, or {{}}.")
    for key in values:
        if key not in known:
            raise InputError(unknown("key", key, known))
    return values


def grid_of(values: Mapping[str, Any], checks: Mapping[str, Check]) -> Grid:
    """For each of these settings that is given, its values without repeats."""
    grid = {}
    for key in (key for key in checks if key in values):
        try:
            grid[key] = list({repr(v): v for v in map(checks[key], listed(values[key]))}.values())
        except InputError as error:
            raise BadValue(key, error) from None
    return grid


@dataclass_transform(frozen_default=True, kw_only_default=True, field_specifiers=(field,))
class Section:
    """Each subclass is a frozen dataclass."""

    __dataclass_fields__: ClassVar[dict[str, Any]]
    __pydantic_config__: ClassVar[Any] = {"coerce_numbers_to_str": True, "allow_inf_nan": False}

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True, kw_only=True)(cls)

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: Any) -> Any:
        from pydantic_core import core_schema

        schema = core_schema.no_info_before_validator_function(cls.gather, handler(source))
        return core_schema.no_info_after_validator_function(cls.checked, schema)

    @classmethod
    def gather(cls, values: Any) -> Mapping[str, Any]:
        """The fields, from the keys as they were written."""
        return known_keys(values, (each.name for each in fields(cls)))

    def checked(self) -> Self:
        """Raises InputError where the keys do not go together."""
        return self

    def changed(self) -> dict[str, Any]:
        """The fields that do not hold their defaults."""
        defaults = {
            f.name: f.default if f.default_factory is MISSING else f.default_factory()
            for f in fields(self)
        }
        return {key: value for key, value in vars(self).items() if value != defaults[key]}

    def keys_written(self) -> dict[str, Any]:
        return self.changed()


def as_written(value: Any) -> Any:
    """Settings as the plain values of a configuration file."""
    if isinstance(value, Section):
        return as_written(value.keys_written())
    if isinstance(value, dict):
        return {key: as_written(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [as_written(inner) for inner in value]
    return str(value) if isinstance(value, Size) else value
