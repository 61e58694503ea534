"""WhatsApp's exported chats, from Android and iOS, in any language.

Android writes "3/9/24, 8:02 AM - Ann: text", and a notice with no name. iOS writes
"[09/03/2024, 08:02:11] Ann: text", and puts a mark of direction before whatever it adds itself.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, tee

from whowrote.corpus.chunks import Chunk
from whowrote.corpus.columns import Wanted
from whowrote.corpus.containers import text
from whowrote.corpus.formats import whatsapp_dates
from whowrote.corpus.formats.whatsapp_bodies import MARKS, typed
from whowrote.corpus.formats.whatsapp_dates import DAY, STAMP, TIME
from whowrote.corpus.messages import INVISIBLE, LeftOut, Message, Understood, read_messages
from whowrote.corpus.sources import Source

UNIT = "line"
START = f"[{MARKS}\u202a-\u202c\ufeff]*"
HEADERS = (
    re.compile(rf"({START})\[{STAMP}\] "),
    re.compile(rf"({START}){STAMP} [-–] "),
    re.compile(rf"({START}){STAMP}: "),
    re.compile(rf"({START})\[(?P<time>{TIME}), (?P<day>{DAY})\] "),
)
# A notice's colon is inside a group's quoted name, so what comes before it has an open quote.
QUOTES = re.compile('["“”„«»「」『』]')
OPEN_SINGLE_QUOTE = re.compile(r"(?:^|\s)(?:'[^']*|[‘‚][^’‘]*)$")
LONGEST_NAME = 70  # By judgement: people's own names have 25 characters at most.
BOTS = ("Meta AI",)


def _header(head: str) -> re.Pattern[str] | None:
    """The pattern of this chat's headers: a typed date in another form starts no message."""
    lines = [line for line in head.split("\n", 200)[:200] if line.strip()]
    for pattern in HEADERS:
        found = [(place, m) for place, line in enumerate(lines) if (m := pattern.match(line))]
        is_chat = found and (found[0][0] == 0 or (found[0][0] < 4 and len(found) > len(lines) / 2))
        if is_chat and any(": " in lines[place][m.end() :] for place, m in found):
            return re.compile(pattern.pattern.replace(DAY, whatsapp_dates.like(found[0][1]["day"])))
        if is_chat and "WhatsApp" in head:
            return pattern
    return None


def recognises(source: Source, head: str) -> bool:
    return _header(head) is not None


def own_folders(source: Source) -> list[str]:
    path = source.location
    return ["."] if source.archive or path.stem in ("_chat", path.parent.name) else []


Entry = tuple[re.Match[str], list[str]]


def _entries(source: Source, header: re.Pattern[str]) -> Iterator[tuple[int, Entry]]:
    entry, size = None, 0
    for number, line in text.lines(source):
        if found := header.match(line):
            if entry:
                yield entry
            entry, size = (number, (found, [line[found.end() :]])), 0
        elif entry:
            entry[1][1].append(line)
            if (size := size + len(line) + 1) > text.LONGEST_RECORD:
                raise source.error(f"line {entry[0]}: the message goes on past the limit")
    if entry:
        yield entry


def read(source: Source, wanted: Wanted) -> Iterator[Chunk]:
    header = _header(text.head(source))
    if header is None:
        raise source.error("not a WhatsApp chat: no line starts with a date, a time and a name")
    entries, calendar = _entries(source, header), None
    if "date" in wanted.roles:
        entries, ahead = tee(entries)
        stamps = (found for _, (found, _) in islice(ahead, whatsapp_dates.MOST_LOOKED_AT))
        calendar = whatsapp_dates.Calendar(stamps, wanted)
        del ahead, stamps
    path, from_ios = source.location, "[-–] " not in header.pattern
    chat = path.stem
    if chat == "_chat":
        chat = re.split(r"[/\\]", source.archive.name)[-1] if source.archive else ""
        chat = path.parent.name or chat.removesuffix(".zip")

    def understand(entry: Entry) -> Understood:
        found, lines = entry
        name, colon, first = f"{lines[0]} ".partition(": ")
        person = _person(name, from_ios) if colon and len(name) <= LONGEST_NAME else None
        if person is None:
            return LeftOut.NOTICE
        if person in BOTS:
            return LeftOut.BOT
        body = "\n".join([first[:-1], *lines[1:]]).rstrip()
        own = typed(body, from_ios, has_media=found[1].endswith(tuple(MARKS)))
        if isinstance(own, LeftOut):
            return own
        date = calendar.moment(found["day"], found["time"]) if calendar else None
        # A ~ marks a name that someone chose, who is not the contact of that name.
        return Message(person.removeprefix("~").strip(), own, date, None, chat, person)

    return read_messages(entries, understand, source, wanted)


@lru_cache(maxsize=1024)
def _person(name: str, from_ios: bool) -> str | None:
    """Whom the words before a colon name, unless they are the start of a notice."""
    if not from_ios and (len(QUOTES.findall(name)) % 2 or OPEN_SINGLE_QUOTE.search(name)):
        return None
    return " ".join(INVISIBLE.sub("", name).split())
