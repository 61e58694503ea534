"""JSON Lines and JSON arrays."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from whowrote.corpus.columns import Absent, Chunk, Wanted
from whowrote.corpus.lines import UNDECODED, Lines, encoding_problem
from whowrote.data.errors import WhowroteError

Record = dict[str, Any]
FieldPath = tuple[str, ...]
DEEPEST = 5

_decode = msgspec.json.Decoder(dict).decode


def _paths(record: Record, prefix: FieldPath = ()) -> Iterator[FieldPath]:
    for key, value in record.items():
        if isinstance(value, dict) and len(prefix) < DEEPEST:
            yield from _paths(value, (*prefix, key))
        else:
            yield (*prefix, key)


def _column(records: list[Record], path: FieldPath) -> list[Any]:
    values = [record.get(path[0], Absent) for record in records]
    for key in path[1:]:
        values = [v.get(key, Absent) if isinstance(v, dict) else v and Absent for v in values]
    return values


class Picker:
    """Takes the wanted fields out of records. Optional fields may first appear late."""

    def __init__(self, wanted: Wanted) -> None:
        self.wanted, self.seen = wanted, dict[FieldPath, None]()
        self.fields: dict[str, FieldPath] = {}
        self.problem: WhowroteError | None = None

    def __call__(
        self, records: list[Record], lines: Sequence[int], errors: dict[int, str]
    ) -> Chunk:
        if not self.fields:
            self._resolve(records)
        else:
            self._notice_late_fields(records)
        if not self.fields:
            cause = str(self.problem).removeprefix(f"{self.wanted.place}: ")
            return Chunk({}, lines, dict.fromkeys(range(len(lines)), cause) | errors)
        return Chunk({r: _column(records, path) for r, path in self.fields.items()}, lines, errors)

    def _resolve(self, records: list[Record]) -> None:
        self.seen |= dict.fromkeys(path for record in records[:2000] for path in _paths(record))
        paths = list(self.seen)
        try:
            places = self.wanted.resolve([".".join(path) for path in paths])
            self.fields = {role: paths[place] for role, place in places.items()}
        except WhowroteError as problem:
            # One odd record at the start of a live feed is that row's fault.
            if sum(map(bool, records)) > 1:
                raise
            self.problem = problem

    def _notice_late_fields(self, records: list[Record]) -> None:
        missing = [role for role in self.wanted.optional if role not in self.fields]
        keys = sorted(set[str]().union(*records)) if missing else []
        for role in missing:
            for place in self.wanted.matches(role, keys)[:1]:
                self.fields[role] = (keys[place],)


def read_json_lines(blocks: Iterator[Lines], wanted: Wanted) -> Iterator[Chunk]:
    pick = Picker(wanted)
    for block in blocks:
        try:
            records = list(map(_decode, block.lines))
        except (msgspec.MsgspecError, ValueError, RecursionError):
            yield pick(*_line_by_line(block, wanted))
        else:
            yield pick(records, range(block.first, block.first + len(records)), {})


def _line_by_line(block: Lines, wanted: Wanted) -> tuple[list[Record], list[int], dict[int, str]]:
    """Isolates bad lines. Python's own parser also takes NaN and half an emoji, as exports have."""
    records, lines, errors = list[Record](), [], {}
    for number, line in enumerate(block.lines, block.first):
        if not line.strip():
            continue
        record, problem = {}, None
        if block.damaged and UNDECODED.search(line):
            problem = encoding_problem(wanted)
        else:
            try:
                record = json.loads(line.lstrip("\ufeff"))
            except (ValueError, RecursionError) as error:
                problem = f"not valid JSON ({getattr(error, 'msg', 'too large')})"
        if not isinstance(record, dict):
            record, problem = {}, 'not a JSON object such as {"text": "..."}'
        if problem:
            errors[len(records)] = problem
        records.append(record)
        lines.append(number)
    return records, lines, errors


def read_json(text: str, wanted: Wanted) -> Iterator[Chunk]:
    """An array of objects, bare or as the one such member of an object; or else JSON Lines."""
    if not text.strip():
        return
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        if error.msg != "Extra data":
            raise wanted.error(f"line {error.lineno}: not valid JSON ({error.msg})") from None
        yield from read_json_lines(iter([Lines(1, text.split("\n"), False)]), wanted)
        return
    except (ValueError, RecursionError):
        raise wanted.error("the JSON is nested too deeply, or has too long a number") from None
    if isinstance(document, dict) and not wanted.matches("text", list(document)):
        arrays = [
            v for v in document.values() if isinstance(v, list) and v and isinstance(v[0], dict)
        ]
        document = arrays[0] if len(arrays) == 1 else document
    items = document if isinstance(document, list) else [document]
    errors = {i: "not a JSON object" for i, item in enumerate(items) if not isinstance(item, dict)}
    records = [item if isinstance(item, dict) else {} for item in items]
    yield Picker(wanted)(records, range(1, len(records) + 1), errors)
