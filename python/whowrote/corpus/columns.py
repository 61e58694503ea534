"""Which column holds what."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from whowrote.corpus.options import ReadOptions
from whowrote.data.errors import WhowroteError

# Names in one tier are equally likely, so a table with two of them is ambiguous.
USUAL_NAMES = {
    "text": ("text body comment message", "fulltext commenttext messagetext content tweet post"),
    "author": (
        "author user username",
        "authorname screenname account sender writer",
        "authorid userid",
        "author.username user.username user.screenname author.login user.login",
        "author.name user.name",
    ),
    "id": ("id", "commentid", "messageid", "tweetid"),
    "topic": ("topic", "thread", "threadid", "topicid", "linkid", "conversationid"),
    "date": ("date", "timestamp", "datetime", "createdat", "createdutc", "created"),
}
# The columns that tell two people of one name apart, by the column of the name.
PERSON_IDS = {
    name: ids.split()
    for names, ids in {
        "author authorname writer": "authorid userid",
        "user username screenname": "userid authorid",
        "sender": "senderid userid",
        "account": "accountid",
        "author.username author.login author.name": "author.id",
        "user.username user.screenname user.login user.name": "user.id",
    }.items()
    for name in names.split()
}
PERSON_ROLES = {"author": "author_person", "group": "group_person"}
HEADER_SEARCH_ROWS = 30


class NoComments(WhowroteError):
    """A table lacks a column that is needed. In a folder, that only means it is something else."""


@dataclass
class Tally:
    """What was understood, left out and assumed, so far."""

    formats: Counter[str] = field(default_factory=Counter)  # Files of each.
    columns: dict[str, dict[str, None]] = field(default_factory=dict)  # The names for each role.
    left_out: Counter[str] = field(default_factory=Counter)  # By what follows the number.
    quoting: int = 0  # Texts that held quoted replies.
    refusals: list[str] = field(default_factory=list)  # Why files in a folder were left out.
    remarks: dict[str, None] = field(default_factory=dict)

    def remark(self, remark: str) -> None:
        self.remarks[remark] = None

    def notes(self) -> list[str]:
        counted = [f"left out {count:,} {kind}" for kind, count in self.left_out.items() if count]
        quotes = f"left out quoted replies in {self.quoting:,} text(s) (--keep-quotes keeps them)"
        refusals = [f"for one, {refusal}" for refusal in self.refusals[:1]]
        return [*counted, *refusals, *[quotes] * bool(self.quoting), *self.remarks]


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    return re.sub(r"[\s_\-\ufeff]", "", name[:200]).casefold()


@dataclass(frozen=True)
class Wanted:
    """The roles to read from one source. "group" is the column named by `group_column`."""

    place: str
    options: ReadOptions
    required: tuple[str, ...]
    optional: tuple[str, ...]
    group_column: str | None = None
    questioned: bool = True
    tally: Tally = field(default_factory=Tally)

    def error(self, problem: str) -> WhowroteError:
        return WhowroteError(f"{self.place}: {problem}")

    @property
    def roles(self) -> list[str]:
        return [*self.required, *(role for role in self.optional if self.named(role) != "none")]

    def named(self, role: str) -> str | None:
        return self.group_column if role == "group" else getattr(self.options, f"{role}_column")

    def matches(self, role: str, names: Sequence[str]) -> list[int]:
        named = self.named(role)
        if named in names:
            return [place for place, name in enumerate(names) if name == named]
        tiers = [tier.split() for tier in USUAL_NAMES.get(role, ())]
        if named is not None:
            tiers = [[plain(choice)] for choice in (named, *named.split(","))]
        plains = list(map(plain, names))
        found = ([i for i, name in enumerate(plains) if name in tier] for tier in tiers)
        places = next(filter(None, found), [])
        if not places and role == "group" and named in USUAL_NAMES:
            return self.matches(named, names)
        return places

    def resolve(self, names: Sequence[str]) -> dict[str, int]:
        """Each role's place among `names`."""
        places = {}
        for role in self.roles:
            named = self.named(role)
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
                raise NoComments(
                    f"{self.place}: no {missing} among {listed}; name it with {option}"
                )
        if self.options.author_column is None:
            places |= _person_places(places, list(map(plain, names)))
        for role, place in places.items():
            self.tally.columns.setdefault(role, {})[names[place]] = None
        return places

    def recognised(self, names: Sequence[str]) -> int:
        """How much a row looks like the header."""
        if not self.matches("text", names):
            return 0
        return sum(bool(self.matches(role, names)) for role in USUAL_NAMES)

    def find_header(self, rows: Sequence[Sequence[str]]) -> int:
        """The header's place below any title. Failing that, the first of the widest rows."""
        widths = [sum(map(bool, row)) for row in rows]
        merits = [self.recognised(row) for row in rows]
        for place, merit in enumerate(merits):
            if merit == 1 and not self.named("text") and _is_among_rows(place, rows, widths):
                merits[place] = 0
        if not any(merits):
            return widths.index(max(widths))
        # A title such as "Comment" is one cell over wider rows; a header is as wide as they are.
        likely = [place for place, merit in enumerate(merits) if merit == max(merits)]
        return next((place for place in likely if widths[place] > 1), likely[0])


def _is_among_rows(place: int, rows: Sequence[Sequence[str]], widths: Sequence[int]) -> bool:
    """Whether rows like it stand above, so that its "Message" is only somebody's comment."""
    alike = [width >= widths[place] for width in widths[:place]]
    if widths[place] == 1:
        return sum(alike) > 1 and alike[-1] and "text" not in rows[place]
    return sum(alike) > 1 or alike[-1:] == [True]


def _person_places(places: dict[str, int], names: list[str]) -> dict[str, int]:
    found = {}
    for role, person in PERSON_ROLES.items():
        ids = PERSON_IDS.get(names[places[role]], ()) if role in places else ()
        for name in [name for name in ids if name in names][:1]:
            found[person] = names.index(name)
    return found
