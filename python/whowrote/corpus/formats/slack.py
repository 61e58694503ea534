"""A Slack workspace's export: a folder a channel, a file a day, and the people in users.json."""

import re
from collections.abc import Iterator
from typing import Any

from whowrote.corpus.chunks import Chunk
from whowrote.corpus.columns import Wanted
from whowrote.corpus.containers import json
from whowrote.corpus.messages import (
    LeftOut,
    Message,
    Understood,
    read_messages,
    unescape_three,
    with_long_quote,
)
from whowrote.corpus.sources import Source

UNIT = "message"
TYPED = (None, "thread_broadcast", "reply_broadcast", "file_share", "me_message")
DELETED = ("tombstone", "message_deleted")
REFERENCE = re.compile(r"<([@#!]?)([^<>|]*)(?:\|([^<>]*))?>")
OLD_UPLOAD = re.compile(r"\A<@[^>]+> (?:uploaded|shared) a file: <[^>]*>(?: and commented: )?")


def recognises(source: Source, head: str) -> bool:
    return (
        json.has_keys(head, "ts", "type", "text")
        and re.search(r'"ts": ?"\d+\.\d+"', head) is not None
    )


def own_folders(source: Source) -> list[str]:
    return [".."] if source.near("../channels.json") or source.near("../users.json") else []


def _by_id(source: Source) -> dict[str, Any]:
    return {
        entry["id"]: entry
        for entry in json.items(source)
        if isinstance(entry, dict) and "id" in entry
    }


def read(source: Source, wanted: Wanted) -> Iterator[Chunk]:
    lists = ("../users.json", "../org_users.json", "../../../org_users.json")
    users = next(filter(None, (source.load_near(name, _by_id) for name in lists)), {})
    channels = source.load_near("../channels.json", _by_id) or {}

    def shown(reference: re.Match[str]) -> str:
        mark, target, label = reference.groups()
        if mark == "!":
            return label or f"@{target}"
        listed = (users if mark == "@" else channels).get(target, {}) if mark else {}
        return f"{mark}{listed.get('name') or label or target.removeprefix('mailto:')}"

    def understand(record: Any) -> Understood:
        person, subtype = record.get("user"), record.get("subtype")
        user = users.get(person) or record.get("user_profile") or {}
        if record.get("bot_id") or user.get("is_bot") or person == "USLACKBOT":
            return LeftOut.BOT
        if record.get("type") != "message" or subtype not in TYPED:
            return LeftOut.DELETED if subtype in DELETED else LeftOut.NOTICE
        typed = REFERENCE.sub(shown, OLD_UPLOAD.sub("", record.get("text") or ""))
        if not typed and record.get("attachments"):
            return LeftOut.FORWARD
        channel, thread = source.location.parent.name, record.get("thread_ts")
        return Message(
            user.get("name") or person,
            with_long_quote(unescape_three(typed)),
            float(record["ts"]),
            record["ts"],
            f"{channel}/{thread}" if thread else channel,
            person,
        )

    # The API's answers keep them under "messages".
    routes = ((json.ITEM,), ("messages", json.ITEM))
    records = (value for at, value in json.walk(source, json.towards(*routes)) if at in routes)
    return read_messages(enumerate(records, 1), understand, source, wanted)
