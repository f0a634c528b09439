"""An entry of `datasets`."""

import re
from dataclasses import field, fields
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args

from tangentlab.catalogue.values import POSITIVE, Size, at_least, image_size
from tangentlab.config.section import Checked, Count, Listed, Section, Seed, listed
from tangentlab.errors import InputError

IMAGES, MATRICES, SIGNALS, TABLES = ("images",), ("matrices",), ("signals",), ("tables",)
SERIES = MATRICES + SIGNALS + TABLES
WINDOW = at_least(4)
ROW = at_least(1, "none")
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
Encoding = Annotated[str, Checked(_encoding, last=True)]
Shape = Annotated[Size | Literal["none"], Checked(_shape)]
Row = Annotated[int | Literal["none"], Checked(ROW)]
Window = Annotated[int, Checked(WINDOW)]
Rate = Annotated[float, Checked(POSITIVE)]
KindName = Literal["table", "images", "spectra", "signals"]
Builtin = Literal["digits", "wine", "breast_cancer", "iris", "swiss_roll", "s_curve"]


def key(value: str, help: str, only: tuple[str, ...] = (), again: bool = False, **more: Any) -> Any:
    """A key that is also an option of the command line. One with no `value` is a switch.

    only: the formats that it applies to, if not all. again: it applies to a model's new samples.
    """
    about = {"option": {"metavar": value, "help": help} | more, "only": only, "again": again}
    if more.get("action") == "append":
        return field(default_factory=list, metadata=about)
    return field(default=None, metadata=about)


class Source(Section):
    path: Listed[str] = field(default_factory=list)
    builtin: Builtin | None = None
    n_samples: Count | None = None
    seed: Seed | None = None
    url: Annotated[str, Checked(_url, last=True)] | None = None
    sha256: Annotated[str, Checked(_checksum, last=True)] | None = None
    obtain: str | None = None
    show_samples: bool = True
    crop: Literal["face"] | None = None  # planning hands on that key of `preprocess`

    # fmt: off
    kind: KindName | None = key(
        "KIND", "table, images, spectra or signals", choices=get_args(KindName))
    classes: Listed[str] = key("GLOB", "keep these classes", action="append")
    samples: Listed[str] = key("GLOB", "keep these samples", action="append")
    labels: str | None = key("FILE", "a table or file of labels, a variable, or none")
    corrections: str | None = key("FILE", "rows of proposed.csv, checked, to use as labels")
    label_pattern: Pattern | None = key("REGEX", "its first group, in a file's name, is the label")
    group_pattern: Pattern | None = key("REGEX", "its first group, in a file's name, is the group")
    eyes: str | None = key("TABLE", "eye centres, by which faces are aligned", IMAGES, again=True)
    aligned: bool | None = key("", "the faces are aligned by the eyes already", again=True)

    window: Window | None = key("POINTS", "the length of a recording's windows", SERIES, type=int)
    hop: Count | None = key("POINTS", "from one window to the next", SERIES, again=True, type=int)
    rate: Rate | None = key("HZ", "the points in a second", SERIES, again=True, type=float)

    variable: Listed[str] = key(
        "GLOB", "the variable of the samples, or each channel's", MATRICES + SIGNALS, again=True,
        action="append")
    samples_in: Literal["rows", "columns"] | None = key(
        "AXIS", "rows or columns", MATRICES + TABLES, again=True, choices=["rows", "columns"])
    image_shape: Shape | None = key("HxW", "rows are images of this size, or none")
    column_major: bool | None = key("", "pixels go column by column", MATRICES + TABLES, again=True)

    label: str | None = key("COLUMN", "the labels, or none")
    id: str | None = key("COLUMN", "the samples' names, or none", again=True)
    group: str | None = key("COLUMN", "what must not straddle training and test, or none")
    features: Listed[str] = key(
        "GLOB", "use only these columns", MATRICES + TABLES, action="append")
    ignore: Listed[str] = key("GLOB", "leave these columns out", TABLES, action="append")
    categories: Listed[str] = key("GLOB", "these columns are categories", TABLES, action="append")
    header: Row | None = key(
        "ROW", "the row of names, or none", SIGNALS + TABLES, again=True, type=ROW)
    sheet: str | None = key("NAME", "the sheet of a workbook", again=True)
    decimal: Literal[".", ","] | None = key(
        "MARK", "the decimal mark: a point or a comma", again=True, choices=[".", ","])
    encoding: Encoding | None = key("NAME", "of a table, such as cp1252 or utf-16", again=True)
    # fmt: on

    @property
    def place(self) -> Path:
        """Where the data is, once planning has picked one of the paths."""
        (path,) = self.path
        return Path(path)

    @property
    def variables(self) -> list[str]:
        """A caller in Python may give a single name."""
        return listed(self.variable) if self.variable else []

    @property
    def means_signals(self) -> bool:
        return self.kind == "signals" or bool(self.window or self.hop or self.rate)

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
        if self.means_signals and self.kind not in (None, "signals"):
            raise InputError(f"window, hop and rate are for signals, not {self.kind}. Remove them.")
        if self.labels and self.label_pattern:
            raise InputError("give either labels or label_pattern.")
        return self


KEYS = {each.name: each.metadata for each in fields(Source) if each.metadata}
READING = [name for name, about in KEYS.items() if about["again"]]
KEPT = ["decimal", "encoding", "samples_in"]  # by a model, to read new tables as its own was read
