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
from whowrote.corpus.formats.phrases import WHATSAPP
from whowrote.corpus.formats.whatsapp_dates import DAY, STAMP, TIME
from whowrote.corpus.messages import INVISIBLE, LeftOut, Message, Understood, read_messages
from whowrote.corpus.sources import Source

UNIT = "line"
MARKS = "\u200e\u200f"
START = f"[{MARKS}\u202a-\u202c\ufeff]*"
HEADERS = (
    re.compile(rf"({START})\[{STAMP}\] "),
    re.compile(rf"({START}){STAMP} [-–] "),
    re.compile(rf"({START}){STAMP}: "),
    re.compile(rf"({START})\[(?P<time>{TIME}), (?P<day>{DAY})\] "),
)
# Messages that were copied into one keep a header of their own, which has no year.
PASTED = re.compile(r"^(?=\[\d{1,2}[./]\d{1,2}\.?,? [^\]\n]{4,14}\] [^:\n]{1,60}: )", re.MULTILINE)
# A notice's colon is inside a group's quoted name, so what comes before it has an open quote.
QUOTES = re.compile('["“”„«»「」『』]')
OPEN_SINGLE_QUOTE = re.compile(r"(?:^|\s)(?:'[^']*|[‘‚][^’‘]*)$")
LONGEST_NAME = 70  # By judgement: people's own names have 25 characters at most.
ANGLED = re.compile(rf"(?:^|\s)([{MARKS}]?)<([^<>\n]{{2,150}})>\Z")
ATTACHED = re.compile(r"[^\n]{1,250}\.[A-Za-z0-9]{2,5} \([^()\n]{4,30}\)(?:\n|\Z)")
CAMERA_NAME = re.compile(r"[A-Z]{3}-\d{8}-WA\d+")
FILE_NAME = re.compile(r"[^\n]{1,250}\.[A-Za-z0-9]{2,5}(?: •)?")
LOCATION = re.compile(r"[^\s:]{2,30} ?: https://(?:maps\.google\.com/\?q=|foursquare\.com/v/)\S+")
POLL = re.compile(r"[^\W\da-z]{2,20} ?:\n.*(?:\n[^\W\da-z]{2,20} ?: .*\(.{0,9}\d.{0,20}\))+")
# WhatsApp fences a name that it puts into a sentence. A typed mention has an @ before it.
NAMES_SOMEONE = re.compile("(?<!@)[\u2068\u202a]|(?:WhatsApp|واتساب).{30}|.{60}(?:WhatsApp|واتساب)")
EVENT = re.compile(r"[^\W\da-z]{2,20} ?: .*\n(?:.*\n)*?.{2,40}: \d{13}\n(?s:.*)")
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
        if not colon or len(name) > LONGEST_NAME or (not from_ios and _has_open_quote(name)):
            return LeftOut.NOTICE
        person = " ".join(INVISIBLE.sub("", name).split())
        if person in BOTS:
            return LeftOut.BOT
        body = "\n".join([first[:-1], *lines[1:]]).rstrip()
        typed = _typed(body, from_ios, has_media=found[1].endswith(tuple(MARKS)))
        if isinstance(typed, LeftOut):
            return typed
        if "[" in typed and (pasted := PASTED.search(typed)):
            own, copied = typed[: pasted.start()], typed[pasted.start() :]
            typed = own + "> " + copied.replace("\n", "\n> ")
        date = calendar.moment(found["day"], found["time"]) if calendar else None
        # A ~ marks a name that someone chose, who is not the contact of that name.
        return Message(person.removeprefix("~").strip(), typed, date, None, chat, person)

    return read_messages(entries, understand, source, wanted)


@lru_cache(maxsize=1024)
def _has_open_quote(name: str) -> bool:
    return len(QUOTES.findall(name)) % 2 == 1 or OPEN_SINGLE_QUOTE.search(name) is not None


def _typed(body: str, from_ios: bool, has_media: bool) -> str | LeftOut:
    """Less what WhatsApp put in."""
    is_media = from_ios and has_media
    while body.endswith(">") and (angled := ANGLED.search(body[-160:])):
        if not (angled[1] or _is_label(angled[2])):
            break
        body = body[: -len(angled[0])].rstrip()
    if len(body) < 100 and (kind := WHATSAPP.get(INVISIBLE.sub("", body).rstrip(".。").casefold())):
        return kind
    if from_ios and body.startswith("\u200e"):
        return LeftOut.NO_TEXT if is_media else LeftOut.NOTICE
    # Right-to-left phones use their own mark, which may also start what was typed.
    if from_ios and body.startswith("\u200f") and _is_added(body, is_media):
        return LeftOut.NO_TEXT if is_media else LeftOut.NOTICE
    if is_media:
        caption = re.split(rf"\s[{MARKS}](?![@+])", body, maxsplit=1)[0].strip()
        return LeftOut.NO_TEXT if FILE_NAME.fullmatch(caption) else caption
    if ")" in body and (attached := ATTACHED.match(body)):
        label = attached[0].rpartition("(")[2].rstrip(")\n")
        if body[0] in MARKS or CAMERA_NAME.match(body) or label.casefold() in WHATSAPP:
            caption = body[attached.end() :]
            return LeftOut.NO_TEXT if caption.strip() in attached[0] else caption
    if body.startswith("<") and (label := body.partition("\n")[0]).endswith(">"):
        return body[len(label) :] if _is_label(label[1:-1]) else body
    if ":" in body[:32] and any(form.fullmatch(body) for form in (LOCATION, POLL, EVENT)):
        return LeftOut.NO_TEXT
    return body


def _is_added(body: str, is_media: bool) -> bool:
    return (is_media and len(body.split()) <= 5) or NAMES_SOMEONE.search(body) is not None


def _is_label(words: str) -> bool:
    """Whether what is in angle brackets reads like "Media omitted", and not like a typed "sigh"."""
    words = INVISIBLE.sub("", words).rstrip(".。")
    if words.casefold() in WHATSAPP:
        return True
    has_no_capitals = words.upper() == words.lower() and words[:1].isalpha()
    is_sentence = words[:1].isupper() and " " in words and not words.isupper()
    return (has_no_capitals or is_sentence) and not any(mark in words for mark in '=/@"!?')
