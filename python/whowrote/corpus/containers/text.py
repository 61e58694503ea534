"""Bytes to text, as they arrive."""

import codecs
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from whowrote._core import reading as native
from whowrote.corpus.sources import Source

# Bytes in a line, and characters in one value of JSON: room for the longest text, escaped.
LONGEST_RECORD = 100_000_000
HEAD_SIZE = 1 << 16
LINE_END = re.compile(rb"\r\n?|\n")
FINISHED_LINE = re.compile(rb"[^\s\[{,:]\s*?\n")


class Block(NamedTuple):
    first: int  # Line number.
    size: int  # In lines.
    data: bytes  # Whole lines, each with its line feed.


def encoding_problem(source: Source) -> str:
    return (
        f"not valid {source.encoding} text; name the file's encoding with --encoding "
        "(such as cp1257, cp1252 or utf-16), or of one input with --questioned-encoding"
    )


def refuse_wide_characters(start: bytes, source: Source) -> None:
    """UTF-16 of Latin letters is valid UTF-8, with a NUL beside each."""
    if len(start) > 3 and start[:16].count(0) > 1:
        raise source.error(encoding_problem(source))


def utf8(source: Source, peek: bool = False, keep_lone: bool = False) -> Iterator[bytes]:
    """As UTF-8 with LF line ends. A bad byte stays bad, so that it spoils only its own row."""
    return with_line_feeds(_without_mark(_transcoded(source, source.pieces(peek))), keep_lone)


def _transcoded(source: Source, pieces: Iterator[bytes]) -> Iterator[bytes]:
    try:
        "".encode(source.encoding)
    except LookupError:
        raise source.error(f"no encoding is named {source.encoding!r}") from None
    if codecs.lookup(source.encoding).name == "utf-8":
        yield from pieces
        return
    try:
        for text in codecs.iterdecode(pieces, source.encoding, "surrogateescape"):
            yield text.encode(errors="surrogateescape")
    except UnicodeError:
        raise source.error(encoding_problem(source)) from None


def _without_mark(pieces: Iterator[bytes]) -> Iterator[bytes]:
    start = b""
    for piece in pieces:
        start += piece
        if not codecs.BOM_UTF8.startswith(start):
            break
    yield start.removeprefix(codecs.BOM_UTF8)
    yield from pieces


def with_line_feeds(pieces: Iterable[bytes], keep_lone: bool = False) -> Iterator[bytes]:
    """With `keep_lone`, a CR with no LF after it stays, unless the first line ends so."""
    held, undecided = b"", keep_lone
    for piece in pieces:
        piece = held + piece
        if held := b"\r" * piece.endswith(b"\r"):
            piece = piece[:-1]
        if undecided and (first := LINE_END.search(piece)):
            keep_lone, undecided = first[0] != b"\r", False
        if piece:
            yield native.with_line_feeds(piece, keep_lone) if b"\r" in piece else piece
    if held:
        yield b"\n"


def head(source: Source) -> str:
    """Enough of the start to tell the format by. Of a pipe, one whole line may be all there is."""
    data, live = b"", source.is_live
    for piece in utf8(source, peek=True):
        data += piece
        if len(data) >= HEAD_SIZE or (live and _is_enough(data)):
            break
    return data[:HEAD_SIZE].decode(errors="replace")


def _is_enough(data: bytes) -> bool:
    opens_document = data.lstrip().split(b"\n", 1)[0].strip() in (b"{", b"[")
    return not opens_document and FINISHED_LINE.search(data) is not None


def blocks(source: Source, pieces: Iterable[bytes] | None = None) -> Iterator[Block]:
    number, partial, size = 1, list[bytes](), 0
    for piece in utf8(source) if pieces is None else pieces:
        if number == 1 and not partial:
            refuse_wide_characters(piece, source)
        if end := piece.rfind(b"\n") + 1:
            count = native.count_lines(piece)
            yield Block(number, count, b"".join([*partial, memoryview(piece)[:end]]))
            number, partial, size = number + count, [], 0
        partial.append(piece[end:])
        size += len(piece) - end
        if size > LONGEST_RECORD:
            raise source.error(f"line {number} is over the limit of {LONGEST_RECORD:,} bytes")
    if size:
        yield Block(number, 1, b"".join([*partial, b"\n"]))


def texts(source: Source) -> Iterator[str]:
    """Decoded, in pieces of any size. A bad byte is an error."""
    decoder, line = codecs.getincrementaldecoder("utf-8")(), 1
    try:
        for number, piece in enumerate(utf8(source)):
            if number == 0:
                refuse_wide_characters(piece, source)
            yield decoder.decode(piece)
            line += native.count_lines(piece)
        decoder.decode(b"", final=True)
    except UnicodeDecodeError as error:
        line += error.object.count(b"\n", 0, error.start)
        raise source.error(f"line {line}: {encoding_problem(source)}") from None


def lines(source: Source) -> Iterator[tuple[int, str]]:
    """Each line with its number. A bad byte is an error."""
    for block in blocks(source):
        try:
            text = block.data.decode()
        except UnicodeDecodeError as error:
            line = block.first + block.data.count(b"\n", 0, error.start)
            raise source.error(f"line {line}: {encoding_problem(source)}") from None
        yield from enumerate(text[:-1].split("\n"), block.first)
