"""The comments in a WordPress export (WXR)."""

from collections.abc import Iterator
from html import unescape
from typing import Any

from whowrote.corpus.chunks import Chunk
from whowrote.corpus.columns import Wanted
from whowrote.corpus.containers import xml
from whowrote.corpus.containers.html import as_text
from whowrote.corpus.messages import LeftOut, Message, Understood, read_messages
from whowrote.corpus.sources import Source

UNIT = "line"
TYPED = ("", "comment", "review")  # Others are pingbacks, likes, and a shop's notes on orders.
UNSHOWN = {"spam": LeftOut.SPAM, "trash": LeftOut.DELETED, "post-trashed": LeftOut.DELETED}
SAMPLE_COMMENTER = "wapuu@wordpress.example"  # Every new site has one comment of theirs.


def recognises(source: Source, head: str) -> bool:
    return xml.root_name(head) == "rss" and "wordpress.org/export/" in head


def _understand(comment: Any) -> Understood:
    fields = {name.removeprefix("comment_"): text for name, text in xml.children(comment).items()}
    address, user = fields.get("author_email", "").strip().lower(), fields.get("user_id", "0")
    if fields.get("approved") in UNSHOWN:
        return UNSHOWN[fields["approved"]]
    if fields.get("type", "").strip() not in TYPED or address == SAMPLE_COMMENTER:
        return LeftOut.AUTOMATIC
    universal = fields.get("date_gmt", "").strip()
    is_set = universal and not universal.startswith("0000")
    post = next(comment.getparent().iterchildren("{*}post_id"), None)
    return Message(
        unescape(fields.get("author", "")),
        as_text(fields["content"], typed_breaks=True),
        f"{universal}+00:00" if is_set else fields.get("date"),
        fields.get("id"),
        None if post is None else post.text,
        (user if user.strip("0") else None) or address or None,
    )


def read(source: Source, wanted: Wanted) -> Iterator[Chunk]:
    comments = xml.elements(source, "comment", passing="item")
    return read_messages(comments, _understand, source, wanted)
