"""The comments in the .info.json that yt-dlp writes with --write-comments."""

from collections.abc import Iterator
from typing import Any

from whowrote.corpus.chunks import Chunk
from whowrote.corpus.columns import Wanted
from whowrote.corpus.containers import json
from whowrote.corpus.containers.html import as_text
from whowrote.corpus.messages import Message, read_messages
from whowrote.corpus.sources import Source

UNIT = "comment"
# Of one video, and of a playlist dumped as one file.
COMMENTS = (("comments", json.ITEM), ("entries", json.ITEM, "comments", json.ITEM))


def recognises(source: Source, head: str) -> bool:
    signs = (("formats", "format_id"), ("extractor_key",), ("comments", "author_is_uploader"))
    is_named_so = source.location.name.endswith(".info.json")
    return is_named_so or any(json.has_keys(head, *keys) for keys in signs)


def read(source: Source, wanted: Wanted) -> Iterator[Chunk]:
    video = source.location.name

    def comments() -> Iterator[Any]:
        nonlocal video
        found = False
        for route, value in json.walk(source, json.towards(*COMMENTS)):
            if route[-1:] == ("id",):
                video = value
            elif route in COMMENTS:
                found = True
                yield value
        if not found:
            wanted.tally.remark("a video has no comments; yt-dlp needs --write-comments")

    def understand(comment: Any) -> Message:
        text = comment.get("text") or as_text(comment.get("html") or "")
        # YouTube pads a mention with no-break spaces.
        text = text.replace("\xa0 ", " ").replace(" \xa0", " ").replace("\xa0", " ")
        person, date = comment.get("author_id"), comment.get("timestamp")
        return Message(
            comment.get("author") or person, text, date, comment.get("id"), video, person
        )

    return read_messages(enumerate(comments(), 1), understand, source, wanted)
