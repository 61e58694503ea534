"""The package that Discord sends on request: one account's own messages, a file a channel."""

from collections.abc import Iterator
from typing import Any

from whowrote.corpus.chunks import Chunk
from whowrote.corpus.columns import Wanted
from whowrote.corpus.containers import json
from whowrote.corpus.containers.table import Table
from whowrote.corpus.formats.discord import typed
from whowrote.corpus.messages import Message, read_messages
from whowrote.corpus.sources import Source

UNIT = "record"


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
        date, channel = record["Timestamp"], source.location.parent.name
        date = date if "+" in date or date.endswith("Z") else f"{date}+00:00"
        name, person = account.get("username"), account.get("id")
        return Message(name, typed(record["Contents"]), date, str(record["ID"]), channel, person)

    records = Table(source, wanted).records() if source.suffix == ".csv" else json.records(source)
    return read_messages(records, understand, source, wanted)
