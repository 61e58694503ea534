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
    return ["../../../.." if above[3:] and above[3].endswith("_activity") else "../../.."]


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


def read(source: Source, wanted: Wanted) -> Iterator[Chunk]:
    path, names = source.location, Counter[str]()
    chat = path.parent.name if re.fullmatch(r"message(?:_\d+)?", path.stem) else path.stem

    def records() -> Iterator[Any]:
        for route, value in json.walk(source, json.towards(("messages", json.ITEM))):
            if route == ("participants",):
                names.update(_repaired(p if isinstance(p, str) else p["name"]) for p in value)
            elif route == ("messages", json.ITEM):
                yield value

    def understand(record: Any) -> Understood:
        if record.get("is_unsent") or record.get("isUnsent") or record.get("is_taken_down"):
            return LeftOut.DELETED
        name = _repaired(record.get("sender_name") or record.get("senderName") or "")
        text = _repaired(record.get("content") or record.get("text") or "")
        is_typed = record.get("type") in TYPED and NOTICE_KEYS.isdisjoint(record)
        if not is_typed or _is_notice(text, name, is_share="share" in record):
            return LeftOut.NOTICE
        if name == "Meta AI":
            return LeftOut.BOT
        author: str | None = "[deleted]" if NOBODY.fullmatch(name) else name
        if names[name] > 1 and author == name:
            wanted.tally.remark(
                f"two people are named {name}, and the export does not say which wrote"
            )
            author = None
        date = (
            record["timestamp_ms"] / 1000 if "timestamp_ms" in record else record.get("timestamp")
        )
        if "senderName" in record and date:
            date /= 1000
        return Message(author, text.removesuffix(" (edited)"), date, None, chat)

    return read_messages(enumerate(records(), 1), understand, source, wanted)
