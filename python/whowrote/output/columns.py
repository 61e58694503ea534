"""Rows, held as columns, in no particular format."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


class Fault(NamedTuple):
    """Why a row of the input could not be read."""

    line: int | None
    problem: str

    def __str__(self) -> str:
        return self.problem if self.line is None else f"line {self.line}: {self.problem}"


Faults = dict[int, Fault]


@dataclass(frozen=True)
class Column:
    """An array of numbers, with a vector a row if it has two axes; or a list of JSON values.

    With `labels`, the numbers are places among them, and -1 is for none.
    """

    name: str
    values: NDArray[Any] | Sequence[Any]
    labels: NDArray[Any] | Sequence[Any] | None = None
    decimals: int = 6
    optional: bool = False  # JSON leaves the key out where there is no label.
    judged: bool = False  # A row that could not be read has no such value.

    @property
    def is_vector(self) -> bool:
        return isinstance(self.values, np.ndarray) and self.values.ndim == 2

    def at(self, place: int) -> "Column":
        """One place of each row's vector."""
        return replace(self, values=np.asarray(self.values)[:, place])

    @property
    def width(self) -> int:
        return int(np.shape(self.values)[1])

    def label_list(self) -> list[Any]:
        """The labels and then None, so that -1 finds it."""
        assert self.labels is not None
        return [*_as_list(self.labels), None]

    def plain(self, rows: slice = slice(None)) -> list[Any]:
        """As Python values, with labels in place of their numbers."""
        values = _as_list(self.values[rows])
        return values if self.labels is None else list(map(self.label_list().__getitem__, values))


def _as_list(values: NDArray[Any] | Sequence[Any]) -> list[Any]:
    return list(values.tolist() if isinstance(values, np.ndarray) else values)


@dataclass(frozen=True)
class Records:
    """A list of records in each row, such as its suspects. Each column is rows x records."""

    name: str
    columns: Sequence[Column]

    @property
    def width(self) -> int:
        return self.columns[0].width


@dataclass(frozen=True)
class Rows:
    columns: Sequence[Column | Records]
    # None where no row can be malformed; otherwise the rows have an `error` column.
    faults: Faults | None = None

    @classmethod
    def of_records(cls, records: Sequence[Mapping[str, Any]], names: Sequence[str] = ()) -> "Rows":
        names = names or list({name: None for record in records for name in record})
        return cls([Column(name, [record.get(name) for record in records]) for name in names])

    def __len__(self) -> int:
        first = self.columns[0]
        return len((first.columns[0] if isinstance(first, Records) else first).values)

    def with_errors(self) -> list[Column | Records]:
        """The columns, with `error` after the last that holds single values."""
        if self.faults is None:
            return list(self.columns)
        places = np.full(len(self), -1, np.int32)
        places[list(self.faults)] = range(len(self.faults))
        error = Column("error", places, list(map(str, self.faults.values())), optional=True)
        return sorted([*self.columns, error], key=lambda column: isinstance(column, Records))

    def flat(self) -> list[Column]:
        """With lists spread out, as author_1, score_1, author_2 and so on."""
        flat = []
        for column in self.with_errors():
            if isinstance(column, Column) and not column.is_vector:
                flat.append(column)
                continue
            parts = column.columns if isinstance(column, Records) else [column]
            flat += [
                replace(part.at(place), name=f"{part.name}_{place + 1}", judged=True)
                for place in range(column.width)
                for part in parts
            ]
        return flat
