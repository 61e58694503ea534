"""The package that Discord sends on request: one account's own messages, a file a channel."""

import re
from collections.abc import Iterator
from typing import Any

from whowrote.corpus.chunks import Chunk
from whowrote.corpus.columns import Wanted
from whowrote.corpus.containers import json
from whowrote.corpus.containers.table import Table
from whowrote.corpus.messages import Message, read_messages, with_long_quote
from whowrote.corpus.sources import Source

UNIT = "record"
MENTION = re.compile(r"<([@#])[!&]?(\d+)>|<a?(:\w+:)\d+>")


def recognises(source: Source, head: str) -> bool:
    is_table = head.startswith("ID,Timestamp,Contents,Attachments")
    return is_table or json.has_keys(head, "ID", "Timestamp", "Contents", "Attachments")


def own_folders(source: Source) -> list[str]:
    return ["../.."] if source.location.parent.parent.name.lower() == "messages" else []


def read(source: Source, wanted: Wanted) -> Iterator[Chunk]:
    found = (
        source.load_near(f"../../{a}/user.json", json.document) for a in ("account", "Account")
    )
    account: Any = next(filter(None, found), {})
    if not account:
        wanted.tally.remark("the author is in account/user.json; give the whole package")

    def understand(record: Any) -> Message:
        typed = MENTION.sub(lambda found: found[3] or found[1] + found[2], record["Contents"])
        date, channel = record["Timestamp"], source.location.parent.name
        date = date if "+" in date or date.endswith("Z") else f"{date}+00:00"
        name, person = account.get("username"), account.get("id")
        return Message(name, with_long_quote(typed), date, str(record["ID"]), channel, person)

    records = Table(source, wanted).records() if source.suffix == ".csv" else json.records(source)
    return read_messages(records, understand, source, wanted)
