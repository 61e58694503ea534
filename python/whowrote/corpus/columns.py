"""Which column holds what."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from whowrote.corpus.options import ReadOptions
from whowrote.data.errors import WhowroteError

# Names in one tier are equally likely, so a table with two of them is ambiguous.
USUAL_NAMES = {
    "text": ("text body comment message", "fulltext commenttext messagetext content tweet post"),
    "author": (
        "author user username",
        "authorname screenname account sender writer",
        "authorid userid",
    ),
    "id": ("id", "commentid", "messageid", "tweetid"),
    "topic": ("topic", "thread", "threadid", "topicid", "linkid", "conversationid"),
    "date": ("date", "timestamp", "datetime", "createdat", "createdutc", "created"),
}
HEADER_SEARCH_ROWS = 30


class Absent:
    """The value of a field that a row does not have."""


@dataclass
class Chunk:
    """Consecutive rows of a source. A malformed row has an error, and values that mean nothing."""

    columns: dict[str, list[Any]]  # By role.
    lines: Sequence[int]
    errors: dict[int, str] = field(default_factory=dict)

    def without(self, dropped: set[int]) -> "Chunk":
        kept = [row for row in range(len(self.lines)) if row not in dropped]
        columns = {role: [values[row] for row in kept] for role, values in self.columns.items()}
        return Chunk(columns, [self.lines[row] for row in kept])


def _plain(name: str) -> str:
    return re.sub(r"[\s_\-\ufeff]", "", name).casefold()


@dataclass(frozen=True)
class Wanted:
    """The roles to read from one source. "group" is the column named by `group_column`."""

    place: str
    options: ReadOptions
    required: tuple[str, ...]
    optional: tuple[str, ...]
    group_column: str | None = None

    def error(self, problem: str) -> WhowroteError:
        return WhowroteError(f"{self.place}: {problem}")

    def named(self, role: str) -> str | None:
        return self.group_column if role == "group" else getattr(self.options, f"{role}_column")

    def matches(self, role: str, names: Sequence[str]) -> list[int]:
        named = self.named(role)
        if named in names:
            return [place for place, name in enumerate(names) if name == named]
        tiers = [tier.split() for tier in USUAL_NAMES.get(role, ())]
        if named is not None:
            tiers = [[_plain(choice)] for choice in (named, *named.split(","))]
        found = ([i for i, name in enumerate(names) if _plain(name) in tier] for tier in tiers)
        places = next(filter(None, found), [])
        if not places and role == "group" and named in USUAL_NAMES:
            return self.matches(named, names)
        return places

    def resolve(self, names: Sequence[str]) -> dict[str, int]:
        """Each role's place among `names`."""
        places = {}
        for role in (*self.required, *self.optional):
            named = self.named(role)
            if named == "none" and role in self.optional:
                continue
            option = "--group-by" if role == "group" else f"--{role}-column"
            found = self.matches(role, names)
            if len(found) > 1:
                both = " and ".join(names[place] for place in found)
                raise self.error(f"{both} could each be the {role} column; name one with {option}")
            if found:
                places[role] = found[0]
            elif role in self.required or named is not None:
                missing = f"{role} column" if named is None else f"column {named!r}"
                listed = ", ".join(name[:30] for name in names[:40] if name)
                raise self.error(f"no {missing} among {listed}; name it with {option}")
        return places

    def recognised(self, names: Sequence[str]) -> int:
        """How much a row looks like the header."""
        if not self.matches("text", names):
            return 0
        return sum(bool(self.matches(role, names)) for role in USUAL_NAMES)

    def find_header(self, rows: Sequence[Sequence[str]]) -> int:
        """The header's place below any title. Failing that, the first of the widest rows."""
        merits = [(self.recognised(row), sum(map(bool, row))) for row in rows]
        most = max(merits)[0]
        if most == 0:
            return merits.index(max(merits))
        # A title such as "Comment" is one cell over wider rows; a header is as wide as they are.
        likely = [place for place, merit in enumerate(merits) if merit[0] == most]
        return next((place for place in likely if merits[place][1] > 1), likely[0])


def from_rows(
    header: list[str], places: dict[str, int], rows: Iterable[tuple[int, list[Any] | str]]
) -> Chunk:
    """From numbered rows of cells, or error messages. Blank rows and repeated headers go."""
    kept, lines, errors = list[list[Any]](), [], {}
    width, needed = len(header), max(places.values()) + 1
    for line, row in rows:
        if isinstance(row, list):
            if row == header or not "".join(map(str, row)).strip():
                continue
            if len(row) < needed or any(row[width:]):
                row = (
                    f"{len(row)} fields where the header has {width}; "
                    "a text that holds the separator or a line break needs quotes"
                )
        if isinstance(row, str):
            errors[len(kept)], row = row, [None] * width
        kept.append(row)
        lines.append(line)
    return Chunk({role: [row[at] for row in kept] for role, at in places.items()}, lines, errors)
