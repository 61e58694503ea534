"""One mail in a file."""

import re
from collections.abc import Iterator

from whowrote.corpus.chunks import Chunk
from whowrote.corpus.columns import Wanted
from whowrote.corpus.containers import text
from whowrote.corpus.sources import Source

UNIT = "mail"
LONGEST_MAIL = 50_000_000  # Bytes. What follows is attachments, which come after the text.
HEADERS = re.compile(r"(?:[\w-]+:.*\n(?:[ \t].*\n)*)+")


def recognises(source: Source, head: str) -> bool:
    found = HEADERS.match(head)
    names = set(re.findall(r"(?m)^[\w-]+", found[0].lower())) if found else set()
    return "from" in names and not names.isdisjoint(("message-id", "mime-version", "received"))


def read(source: Source, wanted: Wanted) -> Iterator[Chunk]:
    from whowrote.corpus.containers.mail import read_mails

    data = bytearray()
    for piece in text.with_line_feeds(source.pieces()):
        data += piece
        if len(data) > LONGEST_MAIL:
            break
    return read_mails([(1, bytes(data).removeprefix(b"\xef\xbb\xbf").lstrip())], source, wanted)
