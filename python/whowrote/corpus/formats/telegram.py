"""Telegram Desktop's result.json, of one chat or of a whole account."""

from collections.abc import Iterator
from typing import Any

from whowrote.corpus.chunks import Chunk
from whowrote.corpus.columns import Wanted
from whowrote.corpus.containers import json
from whowrote.corpus.containers.json import ITEM
from whowrote.corpus.messages import LeftOut, Message, Understood, as_quote, read_messages
from whowrote.corpus.sources import Source

UNIT = "message"
CHATS = ((), ("chats", "list", ITEM), ("left_chats", "list", ITEM))
MESSAGES = {(ITEM,), *((*chat, "messages", ITEM) for chat in CHATS)}
TELEGRAM_ITSELF = "user777000"


def recognises(source: Source, head: str) -> bool:
    if json.has_keys(head[:100], "about"):
        return "Telegram" in head[:3000] or json.has_keys(head, "chats", "list")
    marks = ("from_id", "actor_id", "text_entities", "date_unixtime")
    return json.has_keys(head, "type", "date", "text") and any(
        json.has_keys(head, k) for k in marks
    )


def own_folders(source: Source) -> list[str]:
    return ["files", "chats", "lists"]


def read(source: Source, wanted: Wanted) -> Iterator[Chunk]:
    chat: dict[Any, Any] = {}

    def records() -> Iterator[Any]:
        for route, value in json.walk(source, json.towards(*MESSAGES)):
            if route in MESSAGES:
                yield value
            elif route and route[:-1] in CHATS:
                chat[route[-1]] = value

    def understand(record: Any) -> Understood:
        if record["type"] != "message":
            return LeftOut.NOTICE
        if "forwarded_from" in record or "saved_from" in record:
            return LeftOut.FORWARD
        person = record.get("from_id")
        # Older exports give a bare number.
        person = f"user{person}" if isinstance(person, int) else person
        is_the_bot = chat.get("type") == "bot_chat" and person == f"user{chat.get('id')}"
        if (
            is_the_bot
            or person == TELEGRAM_ITSELF
            or record.keys() & {"via_bot", "inline_bot_buttons"}
        ):
            return LeftOut.BOT
        text, seconds = record["text"], record.get("date_unixtime")
        return Message(
            record.get("from") or person,
            text if isinstance(text, str) else "".join(map(_piece, text)),
            int(seconds) if seconds else record.get("date"),
            record.get("id"),
            chat.get("id") or chat.get("name"),
            person,
        )

    return read_messages(enumerate(records(), 1), understand, source, wanted)


def _piece(piece: Any) -> str:
    if isinstance(piece, str):
        return piece
    return as_quote(piece["text"]) if piece["type"].endswith("blockquote") else piece["text"]
