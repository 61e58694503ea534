"""A channel as DiscordChatExporter writes it: JSON, CSV or plain text."""

import re
from collections.abc import Iterator
from typing import Any

from whowrote.corpus.chunks import Chunk
from whowrote.corpus.columns import HEADER_SEARCH_ROWS, Wanted, plain
from whowrote.corpus.containers import json, text
from whowrote.corpus.containers.table import Table
from whowrote.corpus.messages import LeftOut, Message, Understood, read_messages, with_long_quote
from whowrote.corpus.sources import Source

UNIT = "message"
TYPED = ("Default", "Reply", "0", "19")
COLUMNS = {"authorid", "author", "date", "content", "attachments", "reactions"}
MESSAGES = ((json.ITEM,), ("messages", json.ITEM))
REFERENCE = re.compile(r"<([@#])[!&]?(\d+)>|<a?(:\w+:)\d+>")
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
    if json.has_keys(head, "guild", "channel", "messages") or head.startswith(f"{RULE}\nGuild: "):
        return True
    if head.lstrip().startswith("["):
        return json.has_keys(head, "channel_id", "author", "mention_everyone")
    lines = head[:2000].split("\n")[:HEADER_SEARCH_ROWS] if source.suffix != ".txt" else ()
    return any(map(_is_header, lines))


def _is_header(line: str) -> bool:
    """A spreadsheet may have saved it with other separators, and columns moved, cut or added."""
    names = {plain(cell.strip(' "')) for cell in re.split(r"[,;\t|]", line)} - {""}
    shared = names & COLUMNS
    is_ours = len(shared) >= 5 or (names == shared and "attachments" in names)
    return is_ours and {"date", "content"} < shared and "id" not in names


def own_folders(source: Source) -> list[str]:
    return [f"{source.location.name}_Files"]


def channel_named(source: Source) -> str:
    return source.location.stem.partition(" [part ")[0]


def author_name(name: str) -> str:
    return "Deleted User" if DELETED_USER.fullmatch(name) else name.removesuffix("#0000")


def typed(content: str) -> str:
    """With mentions and a server's own emoji as they were typed, and not as Discord stores them."""
    if "<" in content:
        content = REFERENCE.sub(lambda found: found[3] or found[1] + found[2], content)
    return with_long_quote(content)


def read(source: Source, wanted: Wanted) -> Iterator[Chunk]:
    head = text.head(source)
    if head.lstrip().startswith(("{", "[")):
        return _read_json(source, wanted)
    if head.startswith(RULE):
        return _read_rows(_from_text(source), source, wanted)
    table = Table(source, wanted)
    table.header = list(map(plain, table.header))
    return _read_rows((row for _, row in table.records()), source, wanted)


def _read_json(source: Source, wanted: Wanted) -> Iterator[Chunk]:
    """The exporter's own, or an array of messages as Discord's API gives them."""
    channel = channel_named(source)

    def records() -> Iterator[Any]:
        nonlocal channel
        for route, value in json.walk(source, json.towards(*MESSAGES)):
            if route == ("channel",):
                channel = value.get("id", channel)
            elif route in MESSAGES:
                yield value

    def understand(record: Any) -> Understood:
        author = record["author"]
        if str(record.get("type", "Default")) not in TYPED:
            return LeftOut.NOTICE
        if author.get("isBot") or author.get("bot"):
            return LeftOut.BOT
        if not record["content"] and (
            record.get("forwardedMessage") or record.get("message_snapshots")
        ):
            return LeftOut.FORWARD
        return Message(
            author_name(author.get("username") or author["name"]),
            typed(record["content"]),
            record.get("timestamp"),
            record.get("id"),
            record.get("channel_id", channel),
            author.get("id"),
        )

    return read_messages(enumerate(records(), 1), understand, source, wanted)


def _read_rows(rows: Iterator[Any], source: Source, wanted: Wanted) -> Iterator[Chunk]:
    channel, tags_are_bots = channel_named(source), False

    def understand(row: Any) -> Understood:
        nonlocal tags_are_bots
        person, date = row.get("authorid"), row["date"]
        name = author_name(row.get("author") or person or "")
        is_tagged, is_recent = TAGGED.fullmatch(name), date[4:5] == "-" and date >= LAST_TAGS
        tags_are_bots |= is_recent or not (is_tagged or name == "Deleted User")
        if NOTICE.fullmatch(row["content"].strip()):
            return LeftOut.NOTICE
        if is_tagged and tags_are_bots:
            return LeftOut.BOT
        # A spreadsheet rounds long ids, and the names are still good.
        person = person if person and person.isdecimal() else None
        return Message(name, typed(row["content"]), date, None, channel, person)

    return read_messages(enumerate(rows, 1), understand, source, wanted)


def _from_text(source: Source) -> Iterator[Any]:
    header, lines, previous, is_typed = None, list[str](), "", False
    for _, line in text.lines(source):
        if not previous and (found := TEXT_HEADER.fullmatch(line)):
            if header:
                yield {"date": header[1], "author": header[2], "content": "\n".join(lines)}
            header, lines, is_typed = found, [], True
        elif is_typed := is_typed and (bool(previous) or not SECTION.fullmatch(line)):
            lines.append(line)
        previous = line
    if header:
        yield {"date": header[1], "author": header[2], "content": "\n".join(lines)}
