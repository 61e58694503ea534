"""The outbox.json of a Mastodon archive, or of another ActivityPub server's."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

from whowrote.corpus.chunks import Chunk
from whowrote.corpus.columns import Wanted
from whowrote.corpus.containers import json
from whowrote.corpus.containers.html import as_text
from whowrote.corpus.messages import LeftOut, Message, Understood, read_messages
from whowrote.corpus.sources import Source

UNIT = "item"


def recognises(source: Source, head: str) -> bool:
    # The archive's likes and bookmarks are collections too, of bare addresses.
    return json.has_keys(head, "orderedItems", "actor")


def own_folders(source: Source) -> list[str]:
    return ["media_attachments"]


def read(source: Source, wanted: Wanted) -> Iterator[Chunk]:
    owner = source.load_near("actor.json", json.document) or {}

    def handle(actor: str, post: Any) -> str:
        """Newer servers give an actor a number, and the name only in a post's address."""
        address, page = urlsplit(actor), urlsplit(str(post.get("url"))).path
        name = address.path.rstrip("/").rpartition("/")[2].lstrip("@")
        if owner.get("id") == actor:
            name = owner.get("preferredUsername") or name
        elif page.startswith("/@"):
            name = page[2:].partition("/")[0]
        return f"{name}@{address.netloc}"

    def understand(activity: Any) -> Understood:
        post = activity["object"]
        if activity["type"] != "Create" or not isinstance(post, dict):
            return LeftOut.FORWARD if activity["type"] == "Announce" else LeftOut.NOTICE
        markup = post.get("content") or next(iter((post.get("contentMap") or {}).values()), "")
        return Message(
            handle(activity.get("actor") or post["attributedTo"], post),
            as_text(markup),
            post.get("published") or activity.get("published"),
            post.get("id"),
            post.get("conversation") or post.get("context") or post.get("inReplyTo"),
        )

    activities = enumerate(json.items(source, "orderedItems"), 1)
    return read_messages(activities, understand, source, wanted)
