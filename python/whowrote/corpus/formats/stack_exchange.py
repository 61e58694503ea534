"""Comments.xml and Posts.xml of a Stack Exchange data dump, with names from Users.xml."""

import re
from collections.abc import Iterator
from typing import Any

from whowrote.corpus.chunks import Chunk
from whowrote.corpus.columns import Wanted
from whowrote.corpus.containers import xml
from whowrote.corpus.containers.html import as_text
from whowrote.corpus.messages import LeftOut, Message, Understood, read_messages
from whowrote.corpus.sources import Source

UNIT = "line"
QUESTION, ANSWER = "1", "2"
# The site posts these in the name of whoever votes to close or reviews.
CANNED = re.compile(
    r"(?:(?i:possible duplicate of)|Does this answer your question\?"
    r"|This question is similar to:) \["
    r"|.{0,600} - \[From Review\]\(",
)


def recognises(source: Source, head: str) -> bool:
    return xml.root_name(head) in ("comments", "posts") and "<row " in head


def _names(source: Source) -> dict[str, str]:
    return {row.get("Id"): row.get("DisplayName") for _, row in xml.elements(source, "row")}


def read(source: Source, wanted: Wanted) -> Iterator[Chunk]:
    names = source.load_near("Users.xml", _names) if {"author", "group"} & {*wanted.roles} else None
    # Each site numbers its own users, and a folder may hold several sites.
    site = f"{source.inside.parent}/" if source.inside and source.inside.parent.name else ""

    def understand(row: Any) -> Understood:
        is_post = "PostTypeId" in row
        user, shown = (row.get("Owner" * is_post + key) for key in ("UserId", "UserDisplayName"))
        if user and user.startswith("-"):
            return LeftOut.BOT
        if is_post and (row["PostTypeId"] not in (QUESTION, ANSWER) or "CommunityOwnedDate" in row):
            return LeftOut.NOTICE
        text = as_text(row.get("Body", "")) if is_post else row.get("Text", "")
        if CANNED.match(text):
            return LeftOut.AUTOMATIC
        return Message(
            (names or {}).get(user) or user or shown or row.get("OwnerDisplayName"),
            text,
            row.get("CreationDate"),
            row.get("Id"),
            site + (row.get("PostId") or row.get("ParentId") or row["Id"]),
            user and site + user,
        )

    rows = ((line, dict(row.attrib)) for line, row in xml.elements(source, "row"))
    return read_messages(rows, understand, source, wanted)
