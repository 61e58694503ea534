"""YouTube comments and live chats from Google Takeout.

The header is in the account's language, and its columns change, so cells are told by their shape.
"""

import json
import re
from collections.abc import Iterator
from typing import Any

from whowrote.corpus.chunks import Chunk
from whowrote.corpus.columns import Wanted
from whowrote.corpus.containers.table import Table
from whowrote.corpus.messages import Message, read_messages
from whowrote.corpus.sources import Source

UNIT = "line"
CHANNEL = re.compile(r"UC[\w-]{22}")
SEGMENTS = re.compile(r'\{"(?:text|takeoutSegments)"\s*:')
DATE = re.compile(r"\d{4}-\d\d-\d\d[T ].*")
VIDEO = re.compile(r"[\w-]{11}")


def recognises(source: Source, head: str) -> bool:
    return bool(SEGMENTS.search(head.replace('""', '"')) and CHANNEL.search(head)) and (
        head.lstrip()[:1] not in "[{"
    )


def own_folders(source: Source) -> list[str]:
    above = [folder.name for folder in source.location.parents]
    return ["../.."] if above[2:3] == ["Takeout"] else []


def _understand(row: Any) -> Message:
    cells = list(row.values())

    def first(shape: re.Pattern[str]) -> Any:
        return next(filter(shape.fullmatch, cells[1:]), None)

    cell = next(filter(SEGMENTS.match, cells), "")
    segments = json.loads(f"[{cell}]", strict=False)
    if segments and "takeoutSegments" in segments[0]:
        segments = segments[0]["takeoutSegments"]
    text = "".join(segment.get("text", "") for segment in segments)
    return Message(first(CHANNEL), text, first(DATE), cells[0], first(VIDEO))


def read(source: Source, wanted: Wanted) -> Iterator[Chunk]:
    return read_messages(Table(source, wanted).records(), _understand, source, wanted)
