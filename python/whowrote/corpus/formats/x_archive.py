"""The archive that X gives an account: data/tweets.js, beside account.js and note-tweet.js."""

import re
from collections.abc import Iterator
from typing import Any

from whowrote.corpus.chunks import Chunk
from whowrote.corpus.columns import Wanted
from whowrote.corpus.containers import json
from whowrote.corpus.formats.twarc import is_retweet, moment
from whowrote.corpus.messages import LeftOut, Message, Understood, read_messages, unescape_three
from whowrote.corpus.sources import Source

UNIT = "tweet"
TWEETS = re.compile(r"\s*window\.YTD\.(?:community_|twitter_circle_)?tweets?\.part\d+\s*=")
LEADING_MENTIONS = re.compile(r"(?:@\w+\s+)*")
COMPARED = 20  # Characters at the start of a cut tweet that its whole text must share.


def recognises(source: Source, head: str) -> bool:
    # Deleted tweets are read only when their file is asked for.
    return TWEETS.match(head if source.inside else head.replace(".deleted_", ".", 1)) is not None


def own_folders(source: Source) -> list[str]:
    return [".."] if source.location.parent.name == "data" else []


def _account(source: Source) -> Any:
    return next(json.items(source, after="="))["account"]


def _long_texts(source: Source) -> dict[int, list[str]]:
    """By the second in which they were posted: no id ties them to their tweets."""
    found: dict[int, list[str]] = {}
    for note in (item["noteTweet"] for item in json.items(source, after="=")):
        second = round(moment(note["createdAt"]).timestamp())
        found.setdefault(second, []).append(note["core"]["text"])
    return found


def read(source: Source, wanted: Wanted) -> Iterator[Chunk]:
    account = source.load_near("account.js", _account) or {}
    long_texts = source.load_near("note-tweet.js", _long_texts) or {}
    if not account:
        wanted.tally.remark("the author is in account.js; give the whole archive")

    def understand(tweet: Any) -> Understood:
        text, id = unescape_three(tweet.get("full_text") or tweet["text"]), tweet.get("id_str")
        if is_retweet(text):
            return LeftOut.FORWARD
        versions = tweet.get("edit_info", {}).get("initial", {}).get("editTweetIds") or [id]
        if id in versions[:-1]:
            return LeftOut.REPEAT
        date = moment(tweet["created_at"])
        if "…" in text:
            mentions = LEADING_MENTIONS.match(text)[0]  # type: ignore[index]
            start = text[len(mentions) :].partition("…")[0][:COMPARED]
            for second in range(int(date.timestamp()) - 2, int(date.timestamp()) + 3):
                for whole in long_texts.get(second, ()):
                    if start in whole[: len(mentions) + COMPARED]:
                        text = whole if whole.startswith("@") else mentions + whole
        reply_to = tweet.get("in_reply_to_status_id_str")
        thread = threads[id] = threads.get(reply_to) or reply_to or id
        return Message(account.get("username"), text, date, id, thread, account.get("accountId"))

    threads: dict[Any, Any] = {}
    items = json.items(source, after="=")
    tweets = (item.get("tweet", item) if isinstance(item, dict) else item for item in items)
    return read_messages(enumerate(tweets, 1), understand, source, wanted)
