"""PDFs that hold text, less what the layout added: page numbers, running heads and line wraps."""

import logging
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator

from whowrote._core.text import MAX_LENGTH
from whowrote.corpus.chunks import Chunk
from whowrote.corpus.columns import Wanted
from whowrote.corpus.containers import zips
from whowrote.corpus.formats.plain import document
from whowrote.corpus.sources import Source

UNIT = "file"
MOST_PAGES = 5000  # The longest text, at 2,000 characters a page.
LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
PAGE_NUMBER = re.compile(r"[-– ]*0[-– ]*|\w* ?0 ?(?:/|\w+) ?0|(?i:page) 0")
# By judgement: with letters of several widths, a full line holds this share of the fullest.
FULL_SHARE, NARROWEST_PAGE = 0.85, 40


def recognises(source: Source, head: str) -> bool:
    return head.startswith("%PDF-")


def read(source: Source, wanted: Wanted) -> Iterator[Chunk]:
    from pypdf import PdfReader

    # Its remarks on a file's small faults are not for our users.
    logging.getLogger("pypdf").addHandler(logging.NullHandler())
    pages, size = [], 0
    with zips.seekable(source) as stream, source.failing("cannot read as a PDF"):
        file = PdfReader(stream)
        if file.is_encrypted and not file.decrypt(""):
            raise source.error("it is locked with a password; save a copy without one")
        if len(file.pages) > MOST_PAGES:
            raise source.error(f"longer than the limit of {MOST_PAGES:,} pages; split it")
        for page in file.pages:
            text = page.extract_text().translate(LIGATURES)
            pages.append([line.strip() for line in text.strip().split("\n")])
            if (size := size + len(text)) > MAX_LENGTH:
                raise source.error(f"longer than the limit of {MAX_LENGTH:,} characters; split it")
    if not any(map(any, pages)):
        if not source.inside:
            raise source.error("the PDF holds no text; if it is a scan, run OCR on it first")
        wanted.tally.left_out["PDF(s) with no text, such as scans"] += 1
        return
    yield document(_unwrapped(_without_margins(pages)), source, wanted)


def _without_margins(pages: list[list[str]]) -> list[str]:
    def shape(line: str) -> str:
        return re.sub(r"\d+", "0", line)

    edges = Counter(edge for page in pages for edge in set(map(shape, page[:2] + page[-2:])))
    running = {edge for edge, count in edges.items() if count >= max(2, 0.6 * len(pages))}
    return [
        line
        for page in pages
        for place, line in enumerate(page)
        if 2 <= place < len(page) - 2
        or not (shape(line) in running or PAGE_NUMBER.fullmatch(shape(line[:50])))
    ]


def _unwrapped(lines: list[str]) -> Iterator[str]:
    """A line ends where the next word would not have fitted, or else where the writer ended it."""
    lengths = sorted(map(len, lines))
    width = max(lengths[len(lengths) * 9 // 10] if lines else 0, NARROWEST_PAGE)
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        word = following.partition(" ")[0]
        goes_on = word[:1].islower() or not line.endswith((".", "!", "?", ":"))
        room = FULL_SHARE * width if goes_on else width
        if not line or not word or len(line) + 1 + len(word) <= room:
            yield line + "\n"
        elif line.endswith("\xad"):
            yield line[:-1]
        else:
            is_broken_word = line.endswith("-") and line[-2:-1].isalpha()
            is_unspaced = unicodedata.east_asian_width(line[-1]) in "WF"
            yield line if is_broken_word or is_unspaced else line + " "
