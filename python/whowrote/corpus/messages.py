"""What the reader of an export says of each record, and how that becomes rows."""

import re
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from enum import Enum
from itertools import islice
from typing import Any, NamedTuple

from whowrote.corpus import records as nested
from whowrote.corpus.chunks import Chunk, Malformed
from whowrote.corpus.columns import PERSON_ROLES, USUAL_NAMES, NoComments, Wanted, plain
from whowrote.corpus.sources import Source
from whowrote.data.batching import batches

RECORDS_PER_CHUNK = 1024
# Marks of direction and zero-width spaces. The joiners stay: emoji and some scripts need them.
INVISIBLE = re.compile("[\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
# What a record that is not shaped as its format says makes a reader raise.
SURPRISES = (LookupError, TypeError, AttributeError, ValueError, OverflowError, RecursionError)


class Message(NamedTuple):
    author: Any
    text: str
    date: datetime | str | float | None = None  # A number is seconds since 1970.
    id: Any = None
    topic: Any = None
    person: Any = None  # The service's own id for the author, who may share a name or change it.


class LeftOut(Enum):
    NOTICE = "notice(s) of the service"
    BOT = "message(s) by bots"
    AUTOMATIC = "automatic message(s)"
    SPAM = "spam message(s)"
    FORWARD = "forward(s) or repost(s)"
    DELETED = "deleted message(s)"
    REPEAT = "message(s) that came twice"
    NO_TEXT = "message(s) with no text, such as media"


Understood = Message | LeftOut


def as_quote(text: str) -> str:
    """Somebody else's words, in the form that marks them in any text."""
    return "".join(f"\n> {line}" for line in text.strip().split("\n")) + "\n\n"


def unescape_three(text: str) -> str:
    """For services that escape only these, so that a typed "&copy;" stays."""
    if "&" not in text:
        return text
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def with_long_quote(text: str) -> str:
    """In Discord and Slack, >>> quotes all that follows."""
    own, mark, quoted = f"\n{text}".partition("\n>>>")
    return own + as_quote(quoted) if mark and not quoted.startswith(">") else text


def read_messages(
    records: Iterable[tuple[int, Any]],
    understand: Callable[[Any], Understood],
    source: Source,
    wanted: Wanted,
) -> Iterator[Chunk]:
    """From numbered records. An option may name any field of those that are dictionaries."""
    found = _understood(records, understand, wanted)
    if source.is_live:
        runs = batches(found, RECORDS_PER_CHUNK)
    else:
        runs = iter(lambda: list(islice(found, RECORDS_PER_CHUNK)), [])
    fields: dict[str, nested.FieldPath | str] = {}
    while True:
        with source.failing("not shaped as such an export is"):
            run = next(runs, None)
        if run is None:
            return
        lines, raws, messages, problems = map(list, zip(*run, strict=True))
        own = dict(zip(Message._fields, map(list, zip(*messages, strict=True)), strict=True))
        fields = fields or _fields(raws, wanted)
        columns = {
            role: own[name] if isinstance(name, str) else nested.column(raws, name)
            for role, name in fields.items()
        }
        if fields.get("date") == "date":
            columns["date"] = list(map(_iso, own["date"]))
        if "id" in columns and columns["id"].count(None) == len(lines):
            del columns["id"]
        yield Chunk(columns, lines, {row: cause for row, cause in enumerate(problems) if cause})


def _understood(
    records: Iterable[tuple[int, Any]], understand: Callable[[Any], Understood], wanted: Wanted
) -> Iterator[tuple[int, nested.Record, Message, str | None]]:
    left_out, nothing = wanted.tally.left_out, Message(None, "")
    for number, record in records:
        if isinstance(record, Malformed):
            yield number, {}, nothing, record.problem
            continue
        try:
            found = understand(record)
            if isinstance(found, Message):
                text = found.text if found.text.isascii() else INVISIBLE.sub("", found.text)
                text = text.replace("\r\n", "\n").strip()
                if text is not found.text:
                    found = found._replace(text=text)
                found = found if text else LeftOut.NO_TEXT
        except SURPRISES as error:
            detail = f"it has no {error}" if isinstance(error, KeyError) else str(error)[:100]
            yield number, {}, nothing, f"not shaped as this export's records are ({detail})"
            continue
        if isinstance(found, LeftOut):
            left_out[found.value] += 1
        else:
            yield number, record if isinstance(record, dict) else {}, found, None


def _fields(raws: list[nested.Record], wanted: Wanted) -> dict[str, nested.FieldPath | str]:
    """For each role, a field of Message, or the path of the record's field that was named.

    A name that the export lacks is taken to be meant for another input.
    """
    fields: dict[str, nested.FieldPath | str] = {}
    for role in wanted.roles:
        fields[role], named = role, wanted.named(role)
        if named is None:
            continue
        meant = [
            r for r, tiers in USUAL_NAMES.items() if plain(named) in " ".join(tiers[:2]).split()
        ]
        if meant and role in (meant[0], "group"):
            fields[role] = meant[0]
            continue
        paths = list(dict.fromkeys(path for raw in raws for path in nested.paths(raw)))
        if places := wanted.matches(role, [".".join(path) for path in paths]):
            fields[role] = paths[places[0]]
        elif role == "group":
            raise NoComments(f"{wanted.place}: no column {named!r}; group by author or topic")
    people = {person for role, person in PERSON_ROLES.items() if fields.get(role) == "author"}
    return fields | dict.fromkeys(people, "person")


def _iso(date: Any) -> Any:
    try:
        if isinstance(date, str):
            date = datetime.fromisoformat(date)
        elif isinstance(date, int | float):
            date = datetime.fromtimestamp(date, UTC)
    except (ValueError, OverflowError, OSError):
        return date if isinstance(date, str) else None  # It is read as a table's dates are.
    return date.isoformat() if isinstance(date, datetime) else None
