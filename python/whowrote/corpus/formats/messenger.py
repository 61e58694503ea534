"""Messenger and Instagram chats, from Meta's download in JSON or Messenger's secure storage."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from whowrote.corpus.chunks import Chunk
from whowrote.corpus.columns import Wanted
from whowrote.corpus.containers import json
from whowrote.corpus.formats.phrases import META
from whowrote.corpus.messages import LeftOut, Message, Understood, read_messages
from whowrote.corpus.sources import Source

UNIT = "message"
PAGE_NAME = re.compile(r"message(?:_\d+)?")
TYPED = (None, "Generic", "Share", "text", "link", "media")
NOTICE_KEYS = {"call_duration", "missed", "users", "plan", "payment_info"}
# What Meta shows for every account that is gone.
NOBODY = re.compile(
    r"(?i)(?:(?:usuari[oa]|usuário|utilisateur|utente|użytkownik) (?:d[eoi] |d['’])?)"
    r"(?:facebook|instagram)a?|(?:facebook|instagram)[ -](?:user|nutzer|gebruiker)\S*|instagrammer"
)
# "Reacted 😂 to your message ", in any language: an emoji among a few words, and a final space.
REACTION = re.compile(r"(?:\w+ ){1,5}[^\w\s\x00-\x7f]{1,12} (?:\w+ ){1,5}")


def recognises(source: Source, head: str) -> bool:
    return (
        json.has_keys(head, "sender_name", "timestamp_ms")
        or json.has_keys(head, "participants", "messages", "sender_name")
        or json.has_keys(head, "participants", "threadName", "senderName")
    )


def own_folders(source: Source) -> list[str]:
    above = [folder.name for folder in source.location.parents][:4]
    if above[2:3] != ["messages"]:
        return ["files", "media"]
    return ["../../../.." if above[3:] and "_activity" in above[3] else "../../.."]


def _repaired(text: str) -> str:
    """The download escapes each byte of UTF-8 as if it were a character."""
    try:
        return text.encode("latin-1").decode()
    except UnicodeError:
        return text


def _is_notice(text: str, name: str, is_share: bool) -> bool:
    """Notices are short sentences that speak of the sender, as in "Ann named the group Trip."."""
    if len(text) > 300:
        return False
    if META.fullmatch(text.strip().removesuffix(".")) or REACTION.fullmatch(text):
        return True
    words = text.split()
    if not text.endswith((".", "。")) or text.endswith("..") or "://" in text or "\n" in text:
        return False
    speaks_of_sender = text.startswith((f"{name} ", f"{name.partition(' ')[0]} "))
    return (speaks_of_sender and (is_share or len(words) >= 4)) or (is_share and len(words) <= 6)


def typed_message(name: str, text: str, date: Any, chat: str, *, is_share: bool) -> Understood:
    if _is_notice(text, name, is_share):
        return LeftOut.NOTICE
    if name == "Meta AI":
        return LeftOut.BOT
    author = "[deleted]" if NOBODY.fullmatch(name) else name
    return Message(author, text.removesuffix(" (edited)"), date, None, chat)


def chat_named(source: Source) -> str:
    path = source.location
    return path.parent.name if PAGE_NAME.fullmatch(path.stem) else path.stem


def read(source: Source, wanted: Wanted) -> Iterator[Chunk]:
    chat, names = chat_named(source), Counter[str]()

    def records() -> Iterator[Any]:
        for route, value in json.walk(source, json.towards(("messages", json.ITEM))):
            if route == ("participants",):
                listed = (p if isinstance(p, str) else p.get("name") for p in value)
                names.update(map(_repaired, filter(None, listed)))
            elif route == ("messages", json.ITEM):
                yield value

    def understand(record: Any) -> Understood:
        if record.get("is_unsent") or record.get("isUnsent") or record.get("is_taken_down"):
            return LeftOut.DELETED
        if record.get("type") not in TYPED or not NOTICE_KEYS.isdisjoint(record):
            return LeftOut.NOTICE
        name = _repaired(record.get("sender_name") or record.get("senderName") or "")
        text = _repaired(record.get("content") or record.get("text") or "")
        date = record.get("timestamp_ms") or record.get("timestamp")
        if date and ("timestamp_ms" in record or "senderName" in record):
            date /= 1000
        found = typed_message(name, text, date, chat, is_share="share" in record)
        if isinstance(found, Message) and names[found.author] > 1:
            wanted.tally.remark(
                f"two people are named {name}, and the export does not say which wrote"
            )
            return found._replace(author=None)
        return found

    return read_messages(enumerate(records(), 1), understand, source, wanted)
