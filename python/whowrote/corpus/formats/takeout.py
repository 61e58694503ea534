"""YouTube comments and live chats from Google Takeout.

The header is in the account's language, and its columns change, so cells are told by their shape.
"""

import json
import re
from collections.abc import Iterator
from itertools import tee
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


def _text(cell: str) -> str:
    if not SEGMENTS.match(cell):
        return cell
    segments = json.loads(f"[{cell}]", strict=False)
    return "".join(s.get("text", "") for s in segments[0].get("takeoutSegments", segments))


def read(source: Source, wanted: Wanted) -> Iterator[Chunk]:
    rows, ahead = tee(Table(source, wanted).records())
    cells = (cell for _, row in ahead if isinstance(row, dict) for cell in row.items())
    column = next((name for name, cell in cells if SEGMENTS.match(cell.strip())), None)

    def understand(row: Any) -> Message:
        id, *others = (cell.strip() for name, cell in row.items() if name != column)
        channel, date, video = (
            next(filter(shape.fullmatch, others), None) for shape in (CHANNEL, DATE, VIDEO)
        )
        return Message(channel, _text(row[column].strip()), date, id, video)

    return read_messages(rows, understand, source, wanted)
