"""What is kept of one account of a feed."""

import json
from typing import Any

import xxhash

from whowrote.evidence import looks

SEPARATOR = "\r"  # Never in a text as read, nor in JSON.


def key_of(text: str) -> int:
    """A signed 64-bit hash, as SQLite holds them."""
    return xxhash.xxh3_64_intdigest(text.encode("utf-8", "surrogatepass")) - 2**63


def as_json(label: Any) -> str:
    """A number or None as it is, and any other label as text."""
    if type(label) is int:
        return str(label)
    if label is None or isinstance(label, float):
        return json.dumps(label)
    return json.encoder.encode_basestring_ascii(str(label))


class Account:
    """Its latest comments, which are all that a look sees, and how much it has posted."""

    __slots__ = ("at_last_look", "characters", "comments", "ids", "texts")

    def __init__(
        self, comments: int = 0, characters: int = 0, at_last_look: int = 0, latest: bytes = b""
    ) -> None:
        self.comments, self.characters, self.at_last_look = comments, characters, at_last_look
        parts = latest.decode("utf-8", "surrogatepass").split(SEPARATOR) if latest else []
        half = len(parts) // 2
        self.ids, self.texts = parts[:half], parts[half:]  # Ids are in JSON.

    def add(self, text: str, json_id: str) -> bool:
        """Whether a look is now due. A pasted repeat neither counts nor pushes other text out."""
        if not text or text in self.texts:
            return False
        self.texts.append(text)
        self.ids.append(json_id)
        self.comments += 1
        self.characters += len(text)
        if self.characters > looks.WINDOW or self.comments > looks.MOST_TEXTS:
            first = looks.window_start(list(map(len, self.texts)))
            del self.texts[:first], self.ids[:first]
        if not looks.is_due(self.characters, self.at_last_look):
            return False
        self.at_last_look = self.characters
        return True

    def row(self) -> tuple[int, int, int, bytes]:
        """The arguments that make it again."""
        latest = SEPARATOR.join(self.ids + self.texts).encode("utf-8", "surrogatepass")
        return self.comments, self.characters, self.at_last_look, latest
