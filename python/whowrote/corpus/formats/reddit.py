"""Reddit's comments and submissions, as Pushshift and Arctic Shift dump them."""

import re
from collections.abc import Iterator
from typing import Any

from whowrote.corpus.chunks import Chunk
from whowrote.corpus.columns import Wanted
from whowrote.corpus.containers import json
from whowrote.corpus.messages import LeftOut, Message, Understood, read_messages, unescape_three
from whowrote.corpus.sources import Source

UNIT = "line"
BOT_NAME = re.compile(r"AutoModerator|.*(?:-ModTeam|[a-z0-9]Bot|[-_](?i:bot))")
BOT_FOOTER = re.compile(
    r"[*^(]I(?: am|'m)\W{1,4}a\W{1,4}bot\b|this action was performed automatically"
)
# What Reddit, and the tools with which people wipe their history, leave in a comment's place.
WIPED = re.compile(
    r"\A\[ Removed by Reddit|mass deleted and anonymized with|mass edited with \[?redact"
    r"|has been overwritten by (?:an open source script|this)|\[Power Delete Suite\]"
)
SPACER = re.compile(r"&#x200B;|(?m:^&nbsp;$)")  # The editor's empty paragraph.
# In Markdown a quote goes on to the end of its paragraph. >!This!< is a spoiler, and >:( a face.
QUOTED_PARAGRAPH = re.compile(r"(?m)^ {0,3}>(?![!:;_.<]).*(?:\n(?![*#-]+ ).*\S.*)+")


def recognises(source: Source, head: str) -> bool:
    places = (("subreddit",), ("link_id", "parent_id"))
    is_reddit = any(json.has_keys(head, "author", "created_utc", *keys) for keys in places)
    return is_reddit and (json.has_keys(head, "body") or json.has_keys(head, "selftext"))


def _posts(record: Any) -> Iterator[Any]:
    """The API wraps posts in listings, and nests their replies."""
    if isinstance(record, dict) and record.keys() == {"kind", "data"}:
        data = record["data"]
        if record["kind"] in ("t1", "t3"):
            yield data
        below = data["children"] if record["kind"] == "Listing" else [data.get("replies")]
        for child in filter(None, below):
            yield from _posts(child)
    else:
        yield record


def read(source: Source, wanted: Wanted) -> Iterator[Chunk]:
    def understand(post: Any) -> Understood:
        is_comment, author = "body" in post, post.get("author") or "[deleted]"
        text = unescape_three(post["body" if is_comment else "selftext"] or "")
        is_gone = text in ("[deleted]", "[removed]") and not wanted.options.keep_placeholders
        if is_gone or WIPED.search(text):
            return LeftOut.DELETED
        if BOT_NAME.fullmatch(author) or (
            ("bot" in text or "autom" in text) and BOT_FOOTER.search(text)
        ):
            return LeftOut.BOT
        if post.get("crosspost_parent"):
            return LeftOut.FORWARD
        if "&" in text:
            text = re.sub(r"\n{3,}", "\n\n", SPACER.sub("", text))
        if ">" in text:
            text = QUOTED_PARAGRAPH.sub(lambda quote: quote[0].replace("\n", "\n> "), text)
        # A link's title is often the headline of what it links to.
        if not is_comment and (text or post.get("is_self")):
            text = f"{unescape_three(post.get('title') or '')}\n\n{text}"
        thread = post.get("link_id") if is_comment else f"t3_{post.get('id')}"
        seconds = post.get("created_utc")
        is_number = isinstance(seconds, str) and seconds.replace(".", "", 1).isdecimal()
        return Message(
            author, text, float(seconds) if is_number else seconds, post.get("id"), thread
        )

    posts = ((number, post) for number, record in json.records(source) for post in _posts(record))
    return read_messages(posts, understand, source, wanted)
