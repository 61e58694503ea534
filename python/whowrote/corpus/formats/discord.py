"""A channel as DiscordChatExporter writes it: JSON, CSV or plain text."""

import re
from collections.abc import Iterator
from typing import Any

from whowrote.corpus.chunks import Chunk
from whowrote.corpus.columns import Wanted
from whowrote.corpus.containers import json, text
from whowrote.corpus.containers.table import Table
from whowrote.corpus.messages import LeftOut, Message, Understood, read_messages, with_long_quote
from whowrote.corpus.sources import Source

UNIT = "message"
TYPED = ("Default", "Reply", "0", "19")
TABLE_HEADER = re.compile(
    r'(?m)^"?(?:AuthorID\W{1,4})?Author\W{1,4}Date\W{1,4}Content\W{1,4}Attachments'
)
# Only the JSON has a type. The exporter words these itself, in English whatever the locale.
NOTICE = re.compile(
    r"(?:Joined the server|Pinned a message|Started a thread|Left the group|(?:Added|Removed) a "
    r"recipient|Added .{1,40} to the group|Removed .{1,40} from the group|Started a call(?: that "
    r"lasted [\d,]+ minutes)?|Changed the channel (?:icon|name))\.|Changed the channel name: .*"
)
DELETED_USER = re.compile(r"deleted[ _]user(?:[ _][0-9a-f]{8,})?(?:#\d{4})?", re.IGNORECASE)
TAGGED = re.compile(r".*#(?!0000)\d{4}")
LAST_TAGS = "2024-04"  # People lost their #1234 by March 2024. Bots kept theirs.
RULE = "=" * 62
TEXT_HEADER = re.compile(r"\[(\d[^\]]{5,24}\d[:.]\d\d[^\]]{0,8})\] (.{1,40}?)(?: \(pinned\))?")
SECTION = re.compile(
    r"\{(?:Attachments|Embed|Reactions|Stickers|Components|Forwarded Message)\}|=+"
)


def recognises(source: Source, head: str) -> bool:
    return (
        json.has_keys(head, "guild", "channel", "messages")
        or head.startswith(f"{RULE}\nGuild: ")
        or (source.suffix != ".txt" and TABLE_HEADER.search(head[:2000]) is not None)
    )


def own_folders(source: Source) -> list[str]:
    return [f"{source.location.name}_Files"]


def read(source: Source, wanted: Wanted) -> Iterator[Chunk]:
    head, channel = text.head(source), source.location.stem.partition(" [part ")[0]
    tags_are_bots = False

    def from_json() -> Iterator[Any]:
        nonlocal channel
        for route, value in json.walk(source, json.towards(("messages", json.ITEM))):
            if route == ("channel",):
                channel = value.get("id", channel)
            elif route == ("messages", json.ITEM):
                yield value

    def understand_json(record: Any) -> Understood:
        author = record["author"]
        if str(record.get("type", "Default")) not in TYPED:
            return LeftOut.NOTICE
        if author.get("isBot"):
            return LeftOut.BOT
        if record.get("forwardedMessage") and not record["content"]:
            return LeftOut.FORWARD
        typed = with_long_quote(record["content"])
        date, id = record.get("timestamp"), record.get("id")
        return Message(_name(author["name"]), typed, date, id, channel, author.get("id"))

    def understand_row(row: Any) -> Understood:
        nonlocal tags_are_bots
        name, date = _name(row["Author"]), row["Date"]
        is_tagged, is_recent = TAGGED.fullmatch(name), date[4:5] == "-" and date >= LAST_TAGS
        tags_are_bots |= is_recent or not (is_tagged or name == "Deleted User")
        if NOTICE.fullmatch(row["Content"].strip()):
            return LeftOut.NOTICE
        if is_tagged and tags_are_bots:
            return LeftOut.BOT
        return Message(
            name, with_long_quote(row["Content"]), date, None, channel, row.get("AuthorID")
        )

    if head.lstrip().startswith("{"):
        return read_messages(enumerate(from_json(), 1), understand_json, source, wanted)
    if head.startswith(RULE):
        rows = _from_text(source)
    else:
        rows = (row for _, row in Table(source, wanted).records())
    return read_messages(enumerate(rows, 1), understand_row, source, wanted)


def _name(name: str) -> str:
    return "Deleted User" if DELETED_USER.fullmatch(name) else name.removesuffix("#0000")


def _from_text(source: Source) -> Iterator[Any]:
    header, lines, previous, is_typed = None, list[str](), "", False
    for _, line in text.lines(source):
        if not previous and (found := TEXT_HEADER.fullmatch(line)):
            if header:
                yield {"Date": header[1], "Author": header[2], "Content": "\n".join(lines)}
            header, lines, is_typed = found, [], True
        elif is_typed := is_typed and (bool(previous) or not SECTION.fullmatch(line)):
            lines.append(line)
        previous = line
    if header:
        yield {"Date": header[1], "Author": header[2], "Content": "\n".join(lines)}
