"""An entry of `datasets`."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from tangentlab.catalogue.values import Size, at_least, image_size
from tangentlab.config.section import Checked, Count, Listed, Section, Seed
from tangentlab.errors import InputError

FOR_ANY = {"builtin", "classes", "samples", "show_samples"}


def _pattern(pattern: str) -> str:
    try:
        groups = re.compile(pattern).groups
    except re.error as error:
        raise InputError(f"{pattern!r} is not a regular expression: {error}.") from None
    if not groups:
        raise InputError(f"{pattern!r} has no group. Put the part to keep in parentheses.")
    return pattern


def _checksum(value: str) -> str:
    if not re.fullmatch("[0-9a-f]{64}", value.lower()):
        raise InputError(f"{value!r} is not a SHA-256. Give its 64 hexadecimal digits.")
    return value.lower()


def _url(value: str) -> str:
    if not value.startswith(("http://", "https://")):
        raise InputError(f"{value!r} is not a web address. Start it with https:// or http://.")
    return value


def _encoding(name: str) -> str:
    try:
        " ".encode(name)
    except LookupError:
        raise InputError(f"{name!r} is not an encoding. Try cp1252 or utf-16.") from None
    return name


def _shape(value: Any) -> Size | str:
    return value if value == "none" else image_size(value)


Pattern = Annotated[str, Checked(_pattern, last=True)]
Builtin = Literal["digits", "wine", "breast_cancer", "iris", "swiss_roll", "s_curve"]


@dataclass(frozen=True)
class Source(Section):
    path: Listed[str] = field(default_factory=list)
    builtin: Builtin | None = None
    n_samples: Count | None = None
    seed: Seed | None = None
    url: Annotated[str, Checked(_url, last=True)] | None = None
    sha256: Annotated[str, Checked(_checksum, last=True)] | None = None
    obtain: str | None = None
    show_samples: bool = True

    classes: Listed[str] = field(default_factory=list)
    samples: Listed[str] = field(default_factory=list)
    labels: str | None = None
    label_pattern: Pattern | None = None
    group_pattern: Pattern | None = None
    eyes: str | None = None
    aligned: bool = False

    variable: str | None = None
    samples_in: Literal["rows", "columns"] | None = None
    image_shape: Annotated[Size | Literal["none"] | None, Checked(_shape)] = None
    column_major: bool | None = None

    label: str | None = None
    id: str | None = None
    group: str | None = None
    features: Listed[str] = field(default_factory=list)
    ignore: Listed[str] = field(default_factory=list)
    header: Annotated[int | Literal["none"] | None, Checked(at_least(1, "none"))] = None
    sheet: str | None = None
    decimal: Literal[".", ","] | None = None
    encoding: Annotated[str, Checked(_encoding, last=True)] | None = None

    @property
    def place(self) -> Path:
        """Where the data is, once planning has picked one of the paths."""
        (path,) = self.path
        return Path(path)

    def checked(self) -> Self:
        keys, generated = set(self.changed()), {"n_samples", "seed"}
        if bool(self.path) == (self.builtin is not None):
            raise InputError("give either path or builtin.")
        if self.builtin not in ("swiss_roll", "s_curve") and generated & keys:
            raise InputError("n_samples and seed are for swiss_roll and s_curve. Remove them.")
        if self.builtin and (others := sorted(keys - FOR_ANY - generated)):
            raise InputError(f"{others[0]} does not go with builtin. Remove it.")
        if self.url and not self.sha256:
            raise InputError("a download needs a checksum. Add sha256, as sha256sum prints it.")
        if self.labels and self.label_pattern:
            raise InputError("give either labels or label_pattern.")
        return self
