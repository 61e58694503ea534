"""A Disqus forum's export."""

from collections.abc import Iterator
from typing import Any

from whowrote.corpus.chunks import Chunk
from whowrote.corpus.columns import Wanted
from whowrote.corpus.containers import xml
from whowrote.corpus.containers.html import as_text
from whowrote.corpus.messages import LeftOut, Message, Understood, read_messages
from whowrote.corpus.sources import Source

UNIT = "line"
ID = "{http://disqus.com/disqus-internals}id"


def recognises(source: Source, head: str) -> bool:
    return xml.root_name(head) == "disqus"


def _understand(post: Any) -> Understood:
    fields, author = xml.children(post), xml.children(post.find("{*}author"))
    if fields.get("isSpam") == "true":
        return LeftOut.SPAM
    if fields.get("isDeleted") == "true":
        return LeftOut.DELETED
    # A guest can take any name, a member's too.
    member, name = author.get("username"), author.get("name", "")
    person = member or author.get("email", "").lower() or f"guest {name}"
    thread = post.find("{*}thread")
    return Message(
        member or ("Anonymous" if name == "Guest" else name),
        as_text(fields["message"], typed_breaks=True),
        fields.get("createdAt"),
        post.get(ID),
        None if thread is None else thread.get(ID),
        person,
    )


def read(source: Source, wanted: Wanted) -> Iterator[Chunk]:
    return read_messages(
        xml.elements(source, "post", passing="thread"), _understand, source, wanted
    )
