"""JSON Lines."""

from collections.abc import Callable, Iterator
from operator import attrgetter
from typing import Any

import msgspec

from whowrote.corpus.chunks import Absent, Chunk
from whowrote.corpus.columns import Wanted
from whowrote.corpus.containers import json, text
from whowrote.corpus.formats import json_document
from whowrote.corpus.records import REPLY_KEYS, Picker, with_replies
from whowrote.corpus.sources import Source

UNIT = "line"
Shortcut = Callable[[text.Block], Chunk | None]


def recognises(source: Source, head: str) -> bool:
    if source.suffix in (".jsonl", ".ndjson"):
        return json.is_lines(head) or not head.lstrip().startswith(("[", "{\n"))
    # One line may be a whole document, with its comments in an array. A feed's next may be late.
    before, array, _ = head.replace(" ", "").partition('":[{')
    is_envelope = array and not any(json.has_keys(before, key) for key in ("text", "body"))
    is_feed = source.is_live and head.endswith("\n") and not is_envelope
    return json.is_lines(head) and (is_feed or "\n" in head.strip())


def read(source: Source, wanted: Wanted) -> Iterator[Chunk]:
    pick, shortcut = Picker(wanted), None
    threads = json_document.Threads(wanted)
    for block in text.blocks(source):
        if shortcut and (chunk := shortcut(block)):
            yield chunk
            continue
        lines, records = json.parse_lines(block, source)
        # Questioned rows stay one to a line, so that results can be laid beside them.
        if not wanted.questioned and any(_has_replies(record, wanted) for record in records):
            yield from threads.chunks(zip(lines, records, strict=True))
        elif records:
            yield pick(records, lines)
            if wanted.questioned and not shortcut:
                shortcut = _shortcut(pick)


def _has_replies(record: Any, wanted: Wanted) -> bool:
    if not isinstance(record, dict) or REPLY_KEYS.isdisjoint(record):
        return False
    return any(above for above, _ in with_replies(record, wanted))


def _shortcut(pick: Picker) -> Shortcut | None:
    """Once the fields are known, decodes those alone. None stands for a block with any doubt."""
    keys = {path[0]: f"field{place}" for place, path in enumerate(pick.fields.values())}
    if not keys or pick.missing or any(len(path) > 1 for path in pick.fields.values()):
        return None
    if not all(key.isidentifier() for key in keys):
        return None
    fields: Any = [(name, Any, Absent) for name in keys.values()]
    rename = {name: key for key, name in keys.items()}
    decode = msgspec.json.Decoder(
        msgspec.defstruct("Row", fields, rename=rename, gc=False)
    ).decode_lines
    getters = {role: attrgetter(keys[path[0]]) for role, path in pick.fields.items()}

    def read_block(block: text.Block) -> Chunk | None:
        try:
            rows = decode(block.data)
        except (msgspec.MsgspecError, ValueError, RecursionError):
            return None
        if len(rows) != block.size:
            return None
        columns = {role: list(map(getter, rows)) for role, getter in getters.items()}
        return Chunk(columns, range(block.first, block.first + block.size))

    return read_block
