"""Messenger and Instagram chats, from Meta's download in its default form, HTML.

Its classes are machine-made and change, so a message is told by its shape: a box that holds a
name, a body and a date.
"""

import re
from collections.abc import Iterator
from typing import Any

from whowrote.corpus.chunks import Chunk
from whowrote.corpus.columns import Wanted
from whowrote.corpus.containers import pages
from whowrote.corpus.containers.html import text_of
from whowrote.corpus.formats.messenger import PAGE_NAME, chat_named, typed_message
from whowrote.corpus.formats.messenger import own_folders as own_folders
from whowrote.corpus.messages import Understood, read_messages
from whowrote.corpus.sources import Source

UNIT = "message"
BOXES = {"uiBoxWhite", "_a6-g"}
BODY = re.compile(r'"><div><div></div><div>')


def recognises(source: Source, head: str) -> bool:
    # The download's posts and likes are in such boxes too.
    is_chat = PAGE_NAME.fullmatch(source.location.stem) or (not source.inside and BODY.search(head))
    return bool(is_chat) and head.lstrip().startswith("<") and any(box in head for box in BOXES)


def read(source: Source, wanted: Wanted) -> Iterator[Chunk]:
    chat = chat_named(source)

    def understand(box: Any) -> Understood:
        name, body, date = box
        typed = body.find("div/div[2]")
        return typed_message(
            pages.words(name),
            "" if typed is None else text_of(typed, typed_breaks=True),
            pages.words(date),
            chat,
            is_share=body.find("div/div[3]//a") is not None,
        )

    boxes = (box for box in pages.elements(source, BOXES) if len(box) == 3)
    return read_messages(enumerate(boxes, 1), understand, source, wanted)
