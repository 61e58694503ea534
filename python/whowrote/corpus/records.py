"""The wanted fields of records, which may be nested."""

from collections.abc import Iterator, Sequence
from typing import Any

from whowrote.corpus.chunks import Absent, Chunk, Malformed
from whowrote.corpus.columns import Wanted
from whowrote.data.errors import WhowroteError

Record = dict[str, Any]
FieldPath = tuple[str, ...]
DEEPEST = 5
SAMPLED = 2000  # Records that are searched for the names of fields.
REPLY_KEYS = frozenset(("comments", "replies", "answers", "children", "messages", "conversation"))


def paths(record: Record, prefix: FieldPath = ()) -> Iterator[FieldPath]:
    for key, value in record.items():
        if isinstance(value, dict) and len(prefix) < DEEPEST:
            yield from paths(value, (*prefix, key))
        else:
            yield (*prefix, key)


def has(role: str, record: Any, wanted: Wanted) -> bool:
    names = [".".join(path) for path in paths(record)] if isinstance(record, dict) else []
    return bool(wanted.matches(role, names))


def column(records: list[Record], path: FieldPath) -> list[Any]:
    values = [record.get(path[0], Absent) for record in records]
    for key in path[1:]:
        values = [v.get(key, Absent) if isinstance(v, dict) else v and Absent for v in values]
    return values


def with_replies(record: Any, wanted: Wanted) -> Iterator[tuple[str, Any]]:
    """A post and the comments nested in it, in reading order, each with the key above it."""
    waiting = [("", record)]
    while waiting:
        above, record = waiting.pop()
        replies = [
            (key, reply)
            for key in (sorted(REPLY_KEYS.intersection(record)) if isinstance(record, dict) else ())
            if isinstance(value := record[key], list) and value and has("text", value[0], wanted)
            for reply in value
        ]
        if not replies or has("text", record, wanted):
            yield above, record
        waiting += reversed(replies)


class Picker:
    """Takes the wanted fields out of records. Optional fields may first appear late."""

    def __init__(self, wanted: Wanted) -> None:
        self.wanted, self.seen = wanted, dict[FieldPath, None]()
        self.fields: dict[str, FieldPath] = {}
        self.problem: WhowroteError | None = None

    @property
    def missing(self) -> list[str]:
        return [role for role in self.wanted.roles if role not in self.fields]

    def __call__(self, records: list[Any], lines: Sequence[int]) -> Chunk:
        errors = {}
        if set(map(type, records)) != {dict}:
            errors = {
                row: record.problem if isinstance(record, Malformed) else "not a JSON object"
                for row, record in enumerate(records)
                if not isinstance(record, dict)
            }
            records = [record if isinstance(record, dict) else {} for record in records]
        if not self.fields:
            self._resolve(records)
        else:
            self._notice_late_fields(records)
        if not self.fields:
            cause = str(self.problem).removeprefix(f"{self.wanted.place}: ")
            return Chunk({}, lines, dict.fromkeys(range(len(lines)), cause) | errors)
        return Chunk({r: column(records, path) for r, path in self.fields.items()}, lines, errors)

    def _resolve(self, records: list[Record]) -> None:
        self.seen |= dict.fromkeys(path for record in records[:SAMPLED] for path in paths(record))
        found = list(self.seen)
        try:
            places = self.wanted.resolve([".".join(path) for path in found])
            self.fields = {role: found[place] for role, place in places.items()}
        except WhowroteError as problem:
            # One odd record at the start of a live feed is that row's fault.
            if sum(map(bool, records)) > 1:
                raise
            self.problem = problem

    def _notice_late_fields(self, records: list[Record]) -> None:
        keys = sorted(set[str]().union(*records)) if self.missing else []
        for role in self.missing:
            for place in self.wanted.matches(role, keys)[:1]:
                self.fields[role] = (keys[place],)
