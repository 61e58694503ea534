"""Tweets as twarc and X's API give them: pages or single tweets of version 2, or version 1.1."""

import re
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from whowrote.corpus.chunks import Chunk
from whowrote.corpus.columns import Wanted
from whowrote.corpus.containers import json, text
from whowrote.corpus.containers.table import Table
from whowrote.corpus.messages import LeftOut, Message, Understood, read_messages, unescape_three
from whowrote.corpus.sources import Source

UNIT = "line"
RETWEET = re.compile(r"RT @\w+: ")
PAGE_KEYS = frozenset(("data", "meta", "statuses", "errors"))
SIGNS = (
    ("__twarc",),
    ("author_id", "public_metrics"),
    ("text", "edit_history_tweet_ids"),
    ("author_id", "referenced_tweets"),
    ("author_id", "data", "includes"),
    ("id_str", "screen_name", "retweet_count"),
    ("id_str", "screen_name", "retweeted_status"),
)


def _is_table(head: str) -> bool:
    header = head.partition("\n")[0]
    return (
        header.startswith("id,") and "referenced_tweets" in header and "author.username" in header
    )


def recognises(source: Source, head: str) -> bool:
    return _is_table(head) or any(json.has_keys(head, *keys) for keys in SIGNS)


def is_retweet(text: str) -> bool:
    return RETWEET.match(text) is not None


def moment(written: str) -> datetime:
    if written[:1].isdigit():
        return datetime.fromisoformat(written)
    from email.utils import parsedate_to_datetime  # strptime would want the user's language.

    _, month, day, clock, offset, year = written.split()
    return parsedate_to_datetime(f"{day} {month} {year} {clock} {offset}")


def _tweets(source: Source) -> Iterator[tuple[int, Any]]:
    """A page's own tweets, each with its author. Those under "includes" are only referred to."""
    for number, record in json.records(source):
        if not isinstance(record, dict) or "text" in record or PAGE_KEYS.isdisjoint(record):
            yield number, record
            continue
        users = {user["id"]: user for user in record.get("includes", {}).get("users", ())}
        data = record.get("data") or record.get("statuses") or []
        for tweet in data if isinstance(data, list) else [data]:
            yield number, {"author": users.get(tweet.get("author_id"))} | tweet


def _understand(tweet: Any) -> Understood:
    whole = tweet.get("note_tweet") or tweet.get("extended_tweet") or tweet
    typed = unescape_three(whole.get("full_text") or whole["text"] or "")
    kinds = [reference["type"] for reference in tweet.get("referenced_tweets") or ()]
    if "retweeted" in kinds or tweet.get("retweeted_status") or is_retweet(typed):
        return LeftOut.FORWARD
    user = tweet.get("author") or tweet.get("user") or {}
    person = tweet.get("author_id") or user.get("id_str") or user.get("id")
    return Message(
        user.get("username") or user.get("screen_name") or person,
        typed,
        moment(tweet["created_at"]) if tweet.get("created_at") else None,
        tweet.get("id_str") or tweet.get("id"),
        tweet.get("conversation_id") or tweet.get("in_reply_to_status_id_str"),
        person,
    )


def _understand_row(row: Any) -> Understood:
    """twarc-csv writes a line break as \\n."""
    if row.get("referenced_tweets.retweeted.id") or '"retweeted"' in row.get(
        "referenced_tweets", ""
    ):
        return LeftOut.FORWARD
    own = {"author": {"username": row["author.username"]}, "text": row["text"].replace("\\n", "\n")}
    return _understand(row | own | {"referenced_tweets": None, "note_tweet": None})


def read(source: Source, wanted: Wanted) -> Iterator[Chunk]:
    if _is_table(text.head(source)):
        return read_messages(Table(source, wanted).records(), _understand_row, source, wanted)
    return read_messages(_tweets(source), _understand, source, wanted)
