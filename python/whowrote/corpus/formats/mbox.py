"""A mailbox: mails end to end, each after a line that starts with "From "."""

import re
from collections.abc import Iterator

from whowrote.corpus.chunks import Chunk
from whowrote.corpus.columns import Wanted
from whowrote.corpus.containers import text
from whowrote.corpus.formats.eml import LONGEST_MAIL
from whowrote.corpus.sources import Source

UNIT = "line"
# Not every writer escapes a body's "From ", so a separator must go on to a time and a year.
SEPARATOR = r"From [^\n]{0,200}? \d\d?:\d\d[^\n]{0,30}\d{4}[^\n]{0,40}\n"
START = re.compile(rf"(?m)^(?:{SEPARATOR}|From (?:-|\S+@\S+)? ?\n)".encode())
ESCAPED = re.compile(rb"(?m)^>(>*From )")


def recognises(source: Source, head: str) -> bool:
    starts_so = re.match(r"\s*From [^\n]*\n[\w-]+: ?[^\n]*\n[\w\s-]", head) is not None
    return source.suffix in (".mbox", ".mbx") or (
        starts_so and bool(START.match(head.lstrip().encode()))
    )


def _mails(source: Source) -> Iterator[tuple[int, bytes]]:
    """Read as bytes, since each mail names its own encoding."""
    first, parts, size = 0, list[bytes](), 0
    for block in text.blocks(source, text.with_line_feeds(source.pieces())):
        line, at = block.first, 0
        data = block.data.removeprefix(b"\xef\xbb\xbf")
        for start in START.finditer(data) if b"From " in data else ():
            if first:
                yield first, b"".join([*parts, data[at : start.start()]])
            line += data.count(b"\n", at, start.end())
            first, parts, size, at = line - 1, [], 0, start.end()
        if not first and data.strip():
            raise source.error('not a mailbox: it does not start with a "From " line')
        if size < LONGEST_MAIL:
            parts.append(data[at:])
            size += len(parts[-1])
    if first:
        yield first, b"".join(parts)


def read(source: Source, wanted: Wanted) -> Iterator[Chunk]:
    from whowrote.corpus.containers.mail import read_mails

    mails = (
        (line, ESCAPED.sub(rb"\1", mail) if b">From " in mail else mail)
        for line, mail in _mails(source)
    )
    return read_mails(mails, source, wanted)
