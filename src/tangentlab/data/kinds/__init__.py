"""What samples look like. A kind is a module here, named for its class, and loads by that name."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from importlib import import_module
from typing import TYPE_CHECKING, Any, Self

from tangentlab.catalogue.values import Settings, Size
from tangentlab.errors import InputError, first_few

if TYPE_CHECKING:
    from tangentlab.data.dataset import Dataset, Samples


@dataclass(frozen=True, kw_only=True)
class Kind(ABC):
    """columns: the names of a sample's values, where they came from a table.

    column_major: whether the source lists pixels column by column, as MATLAB does.
    aligned: whether the samples are faces cropped by their eyes.
    reading: how the training data was read, where new samples could be read in several ways.
    """

    columns: list[str] = field(default_factory=list)
    column_major: bool = False
    aligned: bool = False
    reading: dict[str, Any] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return type(self).__name__.lower()

    @property
    @abstractmethod
    def shape(self) -> tuple[int, ...]:
        """Of a typical sample."""

    @property
    def n_values(self) -> int:
        return math.prod(self.shape)

    @property
    def image(self) -> Size | None:
        """The typical height and width, where samples can be shown as pictures."""
        return None

    @abstractmethod
    def describe(self, n_samples: int) -> str:
        """For a sentence, such as "30 samples of 4 features"."""

    @abstractmethod
    def defaults(self) -> Settings:
        """The keys of `preprocess` that apply where none are given."""

    def needs(self) -> Settings:
        """The keys of `preprocess` without which its samples are not yet numbers to learn from."""
        return {}

    def beside(self, others: Sequence["Kind"]) -> Self:
        """For an experiment that is tested on data of these other kinds."""
        return self

    def trained_on(self, samples: Callable[[], Any], rows: Any) -> Self:
        """As a model of these rows keeps it."""
        return self

    @abstractmethod
    def conform(self, new: "Dataset") -> "Samples":
        """New samples in the layout of these, or an InputError that says why they cannot be."""

    @abstractmethod
    def rows_of(self, samples: "Samples") -> Any:
        """Its samples as the rows of a table, for another kind to conform."""

    def matched_rows(self, new: "Dataset") -> Any:
        """New samples as rows: by their columns' names, or else just as long as these."""
        rows, columns = new.kind.rows_of(new.samples), new.kind.columns
        if self.columns and columns and self.columns != columns:
            rows = rows[:, positions(self.columns, columns)]
        if rows.shape[1] != self.n_values:
            raise InputError(
                f"these samples have {rows.shape[1]} features, and the training data has "
                f"{self.n_values}. Give samples of the same kind."
            )
        return rows

    def to_json(self) -> dict[str, Any]:
        return {"name": self.name} | asdict(self)

    @staticmethod
    def from_json(values: dict[str, Any]) -> "Kind":
        fields = dict(values)
        name = fields.pop("name")
        return getattr(import_module(f"{__name__}.{name}"), name.title())(**fields)


def positions(wanted: list[str], columns: list[str]) -> list[int]:
    """Case counts only where it tells two columns apart."""
    position = {name: number for number, name in enumerate(columns)}
    exact, spellings = set(wanted), dict[str, list[int]]()
    for number, name in enumerate(columns):
        if name not in exact:
            spellings.setdefault(name.casefold(), []).append(number)
    for name in exact - position.keys():
        if len(found := spellings.pop(name.casefold(), [])) == 1:
            position[name] = found[0]
    missing = [name for name in wanted if name not in position]
    if missing:
        raise InputError(
            f"these columns are missing: {first_few(missing)}. Add or rename them; "
            f"there are {first_few(columns)}."
        )
    return [position[name] for name in wanted]
