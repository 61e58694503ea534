"""Telegram Desktop's messages.html, messages2.html and so on."""

import re
from collections.abc import Iterator
from typing import Any

from whowrote.corpus.chunks import Chunk
from whowrote.corpus.columns import Wanted
from whowrote.corpus.containers import pages
from whowrote.corpus.containers.html import text_of
from whowrote.corpus.messages import LeftOut, Message, Understood, read_messages
from whowrote.corpus.sources import Source

UNIT = "message"
MESSAGE = re.compile(r'<div class="message (?:default|service)[^>]* id="message-?\d+"')
MOMENT = re.compile(r"(\d\d)\.(\d\d)\.(\d{4}) (\d\d:\d\d:\d\d)(?: UTC([-+]\d\d:\d\d))?")
VIA_BOT = re.compile(r" via @\w+$")


def recognises(source: Source, head: str) -> bool:
    # An export in both forms is read once, from the one that has the writers' ids.
    has_twin = source.inside and (source.near("result.json") or source.near("../../result.json"))
    return not has_twin and MESSAGE.search(head) is not None


def own_folders(source: Source) -> list[str]:
    in_account = source.location.parent.parent.name == "chats"
    return ["../../lists", "files"] if in_account else ["files"]


def read(source: Source, wanted: Wanted) -> Iterator[Chunk]:
    chat, name, colour = source.location.parent.name, "", None

    def messages() -> Iterator[Any]:
        nonlocal chat
        for element in pages.elements(source, {"page_header", "message"}):
            if "page_header" in pages.classes(element):
                chat = pages.words(element) or chat
            elif not element.get("id", "").startswith("message-") or "default" in pages.classes(
                element
            ):
                yield element  # The others are the headings of days.

    def understand(message: Any) -> Understood:
        nonlocal name, colour
        if "service" in pages.classes(message):
            return LeftOut.NOTICE
        parts = {
            kind: part
            for part in message.find("div[@class='body']")
            for kind in pages.classes(part)
        }
        # A message that follows another by the same writer does not name them again.
        if "from_name" in parts:
            name, picture = pages.words(parts["from_name"]), pages.first(message[0], "userpic")
            colour = None if picture is None else "".join(pages.classes(picture)[1:])
        if "forwarded" in parts:
            return LeftOut.FORWARD
        if VIA_BOT.search(name) or "bot_buttons_table" in parts:
            return LeftOut.BOT
        date = parts["date"].get("title")
        return Message(
            name,
            text_of(parts["text"]) if "text" in parts else "",
            MOMENT.sub(r"\3-\2-\1T\4\5", date),
            message.get("id").removeprefix("message"),
            chat,
            # The page has no ids, but the colour of a picture follows from one.
            colour and f"{name}, {colour.replace('userpic', 'colour ')}",
        )

    return read_messages(enumerate(messages(), 1), understand, source, wanted)
