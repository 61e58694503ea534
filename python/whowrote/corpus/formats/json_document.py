"""JSON: an array of comments, bare or inside an object, with any replies nested in them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from typing import Any

from whowrote.corpus.chunks import Chunk, join
from whowrote.corpus.columns import Wanted
from whowrote.corpus.containers import json
from whowrote.corpus.records import REPLY_KEYS, Picker, Record, has, with_replies
from whowrote.corpus.sources import Source

UNIT = "record"
RECORDS_PER_CHUNK = 4096
DEEPEST_ARRAY = 4
POST = "post"  # Stands where the key of an array would, for the object around the arrays.


def recognises(source: Source, head: str) -> bool:
    if source.suffix in (".json", ".jsonl", ".ndjson"):
        return True
    start = "".join(head[:200].split())
    return start.startswith(("[{", '{"')) or start in ("[", "[]")


class Threads:
    """Posts and their replies, whose fields need not have the same names."""

    def __init__(self, wanted: Wanted) -> None:
        self.wanted = wanted
        self.pickers = defaultdict[Any, Picker](lambda: Picker(wanted))

    def chunks(self, records: Iterable[tuple[int, Any]], kind: Any = None) -> Iterator[Chunk]:
        rows = (
            (number, *row)
            for number, record in records
            for row in with_replies(record, self.wanted)
        )
        while run := list(islice(rows, RECORDS_PER_CHUNK)):
            parts = []
            for above, alike in groupby(run, lambda row: row[1]):
                numbers, _, found = zip(*alike, strict=True)
                parts.append(self.pickers[kind, above](list(found), numbers))
            yield join(parts)


def _enters(route: json.Route, opening: str) -> bool:
    return json.ITEM not in route and len(route) <= DEEPEST_ARRAY


def _comments(walk: json.Walk, wanted: Wanted) -> Iterator[tuple[Any, Any]]:
    """The comments, each with the route of its array.

    An array of records with texts and authors is one of comments. Others may be errors or
    chapters, so one of those counts only if there is nothing better.
    """
    post: Record = {}
    signed: dict[json.Route, bool] = {}
    unsigned = defaultdict[json.Route, list[Any]](list)
    posted, textless = False, list[Any]()
    for route, value in walk:
        if route in ((), (json.ITEM,)):
            yield route, value
            posted = True
        elif route[-1] is not json.ITEM:
            post[".".join(map(str, route))] = value
        else:
            if route not in signed:
                first = next(with_replies(value, wanted))[1]
                if not has("text", first, wanted):
                    if isinstance(first, dict) and not textless:
                        textless.append((route, first))
                    continue
                signed[route] = has("author", first, wanted)
            unsigned[route].append(value)
            if signed[route] or len(unsigned[route]) > RECORDS_PER_CHUNK:
                signed[route] = True
                if not posted and (posted := _is_post(post, wanted)):
                    yield POST, dict(post)
                yield from ((route, record) for record in unsigned.pop(route))
    if any(signed.values()) or posted:
        if not posted and _is_post(post, wanted):
            yield POST, post
    elif textless and not unsigned and not _is_post(post, wanted):
        yield from textless  # So that the error lists its fields.
    elif _is_post(post, wanted) or not unsigned:
        yield from [(POST, post)] if post else []
        yield from ((r, v) for r, values in unsigned.items() if r[-2] in REPLY_KEYS for v in values)
    elif len(unsigned) == 1:
        yield from ((route, record) for route, records in unsigned.items() for record in records)
    else:
        names = " and ".join(".".join(map(str, route[:-1])) for route in islice(unsigned, 5))
        raise wanted.error(f"{names} could each hold the comments; save one as a file of its own")


def _is_post(fields: Record, wanted: Wanted) -> bool:
    """A status message has a text too, but no author."""
    return has("text", fields, wanted) and has("author", fields, wanted)


def read(source: Source, wanted: Wanted) -> Iterator[Chunk]:
    threads = Threads(wanted)
    found = (row for walk in json.documents(source, _enters) for row in _comments(walk, wanted))
    for kind, run in groupby(enumerate(found, 1), lambda numbered: numbered[1][0]):
        yield from threads.chunks(((number, record) for number, (_, record) in run), kind)
