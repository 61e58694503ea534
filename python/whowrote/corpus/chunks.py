"""Consecutive rows of a source, by role."""

from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any, NamedTuple


class Absent:
    """The value of a field that a row does not have."""


@dataclass(frozen=True)
class Malformed:
    """Stands in for a record that could not be parsed."""

    problem: str


class Origin(NamedTuple):
    place: str = ""
    unit: str = "line"  # What a chunk's `lines` count.
    service: str | None = None  # Whose export it is, and so whose ids its people have.


@dataclass
class Chunk:
    """A malformed row has an error, and values that mean nothing."""

    columns: dict[str, Any]  # A list for each role, or a tuple once it is kept.
    lines: Sequence[int]
    errors: dict[int, str] = field(default_factory=dict)
    origin: Origin = field(default_factory=Origin)

    def __len__(self) -> int:
        return len(self.lines)

    def where(self, row: int) -> str:
        return f"{self.origin.place}: {self.origin.unit} {self.lines[row]}"

    def for_keeping(self) -> "Chunk":
        """In tuples. Python's collector would walk every list that is kept, again and again."""
        lines = self.lines if isinstance(self.lines, range) else tuple(self.lines)
        return replace(self, columns={r: tuple(v) for r, v in self.columns.items()}, lines=lines)

    def without(self, dropped: Set[int]) -> "Chunk":
        """Less those rows, which must include the malformed ones."""
        if not dropped:
            return self
        kept = [row for row in range(len(self)) if row not in dropped]
        columns = {role: [values[row] for row in kept] for role, values in self.columns.items()}
        return replace(self, columns=columns, lines=[self.lines[row] for row in kept], errors={})


def join_columns(chunks: Iterable[Chunk]) -> dict[str, list[Any]]:
    columns, count = dict[str, list[Any]](), 0
    for chunk in chunks:
        for role in columns.keys() | chunk.columns.keys():
            if role not in columns:
                columns[role] = [None] * count
            columns[role] += chunk.columns.get(role) or [None] * len(chunk)
        count += len(chunk)
    return columns


def join(chunks: Sequence[Chunk]) -> Chunk:
    """Chunks of one origin as one."""
    if len(chunks) == 1:
        return chunks[0]
    errors, count = dict[int, str](), 0
    for chunk in chunks:
        errors |= {count + row: problem for row, problem in chunk.errors.items()}
        count += len(chunk)
    lines = list(chain.from_iterable(chunk.lines for chunk in chunks))
    return Chunk(join_columns(chunks), lines, errors, chunks[0].origin)
