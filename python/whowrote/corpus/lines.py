"""Bytes to lines, as they arrive."""

import codecs
import gzip
import io
import re
import sys
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from whowrote.corpus.columns import Wanted

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

STDIN = "-"
COMPRESSIONS = (".gz", ".zst")
READ_SIZE = 1 << 18
LONGEST_LINE = 100_000_000
UNDECODED = re.compile("[\udc80-\udcff]")


@dataclass(frozen=True)
class Lines:
    first: int  # Line number.
    lines: list[str]
    damaged: bool  # Whether some bytes were not valid; they are kept as UNDECODED.


def encoding_problem(wanted: Wanted) -> str:
    return (
        f"not valid {wanted.options.encoding} text; name the file's encoding with --encoding "
        "(such as cp1257, cp1252 or utf-16)"
    )


def open_bytes(source: str) -> Any:
    if source == STDIN:
        return io.FileIO(0, closefd=False)
    if source.lower().endswith(".gz"):
        return gzip.open(source)
    if source.lower().endswith(".zst"):
        # Reddit's archives are written with the largest window.
        return zstd.open(source, options={zstd.DecompressionParameter.window_log_max: 31})
    return io.FileIO(source)


def read_text(source: str, wanted: Wanted) -> Iterator[tuple[str, bool]]:
    """Decoded text with LF line ends, as it arrives, and whether any of it was invalid."""
    try:
        "".encode(wanted.options.encoding)
        encoding = codecs.lookup(wanted.options.encoding).name
    except LookupError:
        raise wanted.error(f"no encoding is named {wanted.options.encoding!r}") from None
    decoder = codecs.getincrementaldecoder("utf-8-sig" if encoding == "utf-8" else encoding)()
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    try:
        with open_bytes(source) as stream:
            data = b"-"
            while data:
                data = stream.read(READ_SIZE)
                try:
                    text = decoder.decode(data, final=not data)
                except UnicodeDecodeError:
                    # From here on a bad byte spoils its own row, and not the whole stream.
                    decoder.errors = "surrogateescape"
                    text = decoder.decode(data, final=not data)
                if "\r" in text or newlines.getstate()[1]:  # It is slow on wide text.
                    text = newlines.decode(text, final=not data)
                yield text, decoder.errors != "strict"
    except UnicodeError:
        raise wanted.error(encoding_problem(wanted)) from None
    except (OSError, EOFError, zlib.error, zstd.ZstdError) as error:
        raise wanted.error(f"cannot read: {getattr(error, 'strerror', None) or error}") from None


def read_lines(source: str, wanted: Wanted) -> Iterator[Lines]:
    number, partial, size, damaged = 1, list[str](), 0, False
    for text, damaged in read_text(source, wanted):
        if number == 1 and not partial and "\0" in text[:4] and len(text) > 3:
            raise wanted.error(encoding_problem(wanted))
        *lines, rest = text.split("\n")
        if lines:
            lines[0] = "".join([*partial, lines[0]])
            partial, size = [], 0
            yield Lines(number, lines, damaged)
            number += len(lines)
        partial.append(rest)
        size += len(rest)
        if size > LONGEST_LINE:
            raise wanted.error(f"line {number} is longer than {LONGEST_LINE:,} characters")
    if size:
        yield Lines(number, ["".join(partial)], damaged)


def read_whole(source: str, wanted: Wanted, longest: float = float("inf")) -> str:
    parts, size = [], 0
    for text, damaged in read_text(source, wanted):
        parts.append(text)
        size += len(text)
        if damaged and (found := UNDECODED.search(whole := "".join(parts))):
            line = whole.count("\n", 0, found.start()) + 1
            raise wanted.error(f"line {line}: {encoding_problem(wanted)}")
        if size > longest:
            raise wanted.error(f"longer than the limit of {longest:,} characters; split it")
    return "".join(parts)
