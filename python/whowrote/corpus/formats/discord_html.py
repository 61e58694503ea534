"""A channel as DiscordChatExporter writes it by default: a web page, with Markdown rendered."""

from collections.abc import Iterator
from typing import Any

from whowrote.corpus.chunks import Chunk
from whowrote.corpus.columns import Wanted
from whowrote.corpus.containers import pages
from whowrote.corpus.containers.html import text_of
from whowrote.corpus.formats.discord import author_name, channel_named
from whowrote.corpus.formats.discord import own_folders as own_folders
from whowrote.corpus.messages import LeftOut, Message, Understood, read_messages
from whowrote.corpus.sources import Source

UNIT = "message"
# By tag or class. Italics could have been typed with _ too.
TYPED_MARKS = {
    "strong": "**",
    "em": "*",
    "u": "__",
    "s": "~~",
    "chatlog__markdown-spoiler": "||",
    "chatlog__markdown-pre--inline": "`",
    "chatlog__markdown-pre--multiline": "```",
}
# An id holds the milliseconds since 2015 above its lowest 22 bits.
FIRST_SECOND, TIME_SHIFT = 1_420_070_400, 22


def recognises(source: Source, head: str) -> bool:
    has_twin = source.inside and source.near(f"{source.location.stem}.json")
    return not has_twin and head.lstrip().startswith("<") and "chatlog__message" in head


def _as_typed(content: Any) -> str:
    for element in content.iter():
        if element.tag == "img":
            shown = element.get("alt", "")
            element.text = f":{shown}:" if shown.replace("_", "a").isalnum() else shown
        for name in (element.tag, *pages.classes(element)):
            if mark := TYPED_MARKS.get(name):
                element.text = mark + (element.text or "")
                element.tail = mark + (element.tail or "")
    return text_of(content, typed_breaks=True)


def _messages(source: Source) -> Iterator[tuple[Any, Any]]:
    """Each with its group, which names the author once."""
    for group in pages.elements(source, {"chatlog__message-group"}):
        for message in group.iterfind(".//*[@data-message-id]"):
            yield group, message


def read(source: Source, wanted: Wanted) -> Iterator[Chunk]:
    channel = channel_named(source)

    def understand(found: tuple[Any, Any]) -> Understood:
        group, message = found
        author = pages.first(group, "chatlog__author", "chatlog__author-name")
        notice = pages.first(message, "chatlog__system-notification-content")
        if author is None or notice is not None:
            return LeftOut.NOTICE
        if pages.first(author.getparent(), "chatlog__author-tag", "chatlog__bot-tag") is not None:
            return LeftOut.BOT
        content = pages.first(message, "chatlog__content")
        if content is None:
            is_forward = pages.first(message, "chatlog__forwarded") is not None
            return LeftOut.FORWARD if is_forward else LeftOut.NO_TEXT
        id = message.get("data-message-id")
        return Message(
            author_name(author.get("title")),
            _as_typed(content),
            FIRST_SECOND + (int(id) >> TIME_SHIFT) / 1000,
            id,
            channel,
            author.get("data-user-id"),
        )

    return read_messages(enumerate(_messages(source), 1), understand, source, wanted)
