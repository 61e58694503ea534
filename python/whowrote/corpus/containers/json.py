"""JSON of any size, a value at a time.

Values are parsed by Python's own decoder, which takes NaN, half an emoji and numbers of any
length, as real exports have them. ijson's fast backend refuses or garbles each of those.
"""

import json
import re
from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any

import msgspec

from whowrote.corpus.chunks import Malformed
from whowrote.corpus.containers import text
from whowrote.corpus.sources import Source

Route = tuple[str | None, ...]  # The keys that lead to a value, and ITEM for a place in an array.
Enters = Callable[[Route, str], bool]  # Whether to go inside the "[" or "{" at a route.
Walk = Iterator[tuple[Route, Any]]
Record = dict[str, Any]
ITEM = None
SPACE = re.compile(r"[ \t\n\r\ufeff]*")
LONGEST_TOKEN = 16  # An error this near the end of what has arrived may be a value cut short.

_scan = json.JSONDecoder().raw_decode
_decode_lines = msgspec.json.Decoder(dict).decode_lines


def has_keys(head: str, *keys: str) -> bool:
    return head.lstrip()[:1] in ("[", "{") and all(
        f'"{key}":' in head or f'"{key}" :' in head for key in keys
    )


def is_lines(head: str) -> bool:
    """Whether there is an object a line. A followed file may be joined in the middle of one."""
    top = [line.strip() for line in head.lstrip().split("\n", 50)[:50] if line.strip()][:2]
    if not top or top[0] in ("[", "{") or top[0].replace(" ", "").startswith("[{"):
        return False
    if top[0].startswith("{") and not top[0].endswith("}"):
        return len(top) == 2 and top[1].startswith("{") and not top[0].endswith(("[", ","))
    return any(line.startswith("{") for line in top)


class _Reader:
    def __init__(self, source: Source) -> None:
        self.source, self.pieces = source, text.texts(source)
        self.buffer, self.at, self.line = "", 0, 1

    def error(self, problem: str, at: int) -> Exception:
        line = self.line + self.buffer.count("\n", 0, at)
        return self.source.error(f"line {line}: {problem}")

    def more(self) -> bool:
        """At least doubles what is unread, so that a long value is not scanned often."""
        unread = len(self.buffer) - self.at
        if unread > text.LONGEST_RECORD:
            limit = f"{text.LONGEST_RECORD:,} characters"
            raise self.error(f"one value of the JSON is over the limit of {limit}", self.at)
        parts, size = [self.buffer[self.at :]], 0
        for piece in self.pieces:
            parts.append(piece)
            size += len(piece)
            if size > min(unread, text.LONGEST_RECORD - unread):
                break
        if size:
            self.line += self.buffer.count("\n", 0, self.at)
            self.buffer, self.at = "".join(parts), 0
        return size > 0

    def peek(self) -> str:
        while True:
            self.at = SPACE.match(self.buffer, self.at).end()  # type: ignore[union-attr]
            if self.at < len(self.buffer) or not self.more():
                return self.buffer[self.at : self.at + 1]

    def take(self, expected: str) -> str:
        found = self.peek()
        if not found or found not in expected:
            choices = " or ".join(map(repr, expected))
            raise self.error(f"not valid JSON (Expecting {choices})", self.at)
        self.at += 1
        return found

    def value(self) -> Any:
        while True:
            try:
                value, end = _scan(self.buffer, self.at)
            except json.JSONDecodeError as error:
                near_end = error.pos > len(self.buffer) - LONGEST_TOKEN
                if (near_end or error.msg.startswith("Unterminated")) and self.more():
                    continue
                raise self.error(f"not valid JSON ({error.msg})", error.pos) from None
            except (ValueError, RecursionError):
                problem = "the JSON is nested too deeply, or has too long a number"
                raise self.error(problem, self.at) from None
            may_go_on = isinstance(value, int | float) and end > len(self.buffer) - LONGEST_TOKEN
            if not (may_go_on and self.more()):
                self.at = end
                return value

    def walk(self, route: Route, enters: Enters) -> Walk:
        opening = self.peek()
        if opening not in ("[", "{") or not enters(route, opening):
            yield route, self.value()
            return
        self.at += 1
        closing = "]" if opening == "[" else "}"
        if self.peek() == closing:
            self.at += 1
            return
        while True:
            key = ITEM
            if opening == "{":
                if self.peek() != '"':
                    self.take('"')
                key = self.value()
                self.take(":")
            yield from self.walk((*route, key), enters)
            if self.take("," + closing) == closing:
                return


def walk(source: Source, enters: Enters, after: str = "") -> Walk:
    """Each value that is not entered, whole, in order. The JSON may start `after` some mark."""
    return chain.from_iterable(documents(source, enters, after))


def documents(source: Source, enters: Enters, after: str = "") -> Iterator[Walk]:
    """A walk of each document: a file may hold several, end to end."""
    reader = _Reader(source)
    while after and after not in reader.buffer and reader.more():
        pass
    reader.at = reader.buffer.find(after) + len(after)
    while reader.peek() not in ("", ";"):
        yield reader.walk((), enters)


def towards(*routes: Route) -> Enters:
    """Enters only what is on the way to these."""
    ways = {route[:length] for route in routes for length in range(len(route))}
    return lambda route, opening: route in ways


def items(source: Source, *route: str | None, after: str = "") -> Iterator[Any]:
    """The items of the array at a route."""
    target = (*route, ITEM)
    return (value for at, value in walk(source, towards(target), after) if at == target)


def document(source: Source) -> Any:
    """A small file, whole."""
    return next((value for _, value in walk(source, towards())), None)


def records(source: Source) -> Iterator[tuple[int, Any]]:
    """Numbered objects, from JSON Lines or an array."""
    if is_lines(text.head(source)):
        for block in text.blocks(source):
            yield from zip(*parse_lines(block, source), strict=True)
    else:
        found = walk(source, lambda route, opening: not route and opening == "[")
        yield from enumerate((value for _, value in found), 1)


def parse_lines(block: text.Block, source: Source) -> tuple[Any, list[Any]]:
    """The numbers of the lines that are not blank, and each one's object, or Malformed."""
    try:
        if len(found := _decode_lines(block.data)) == block.size:
            return range(block.first, block.first + block.size), found
    except (msgspec.MsgspecError, ValueError, RecursionError):
        pass
    lines = {n: line for n, line in enumerate(block.data.split(b"\n"), block.first) if line.strip()}
    return list(lines), [_parse_line(line, source) for line in lines.values()]


def _parse_line(line: bytes, source: Source) -> Record | Malformed:
    try:
        record = json.loads(line.decode().lstrip("\ufeff"))
    except UnicodeDecodeError:
        return Malformed(text.encoding_problem(source))
    except (ValueError, RecursionError) as error:
        return Malformed(f"not valid JSON ({getattr(error, 'msg', 'too large')})")
    if isinstance(record, dict):
        return record
    return Malformed('not a JSON object such as {"text": "..."}')
