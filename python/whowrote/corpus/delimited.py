"""CSV and TSV, and plain lines."""

import csv
from collections import deque
from collections.abc import Iterator
from typing import Any

from whowrote._core.text import MAX_LENGTH
from whowrote.corpus.columns import HEADER_SEARCH_ROWS, Chunk, Wanted, from_rows
from whowrote.corpus.lines import UNDECODED, Lines, encoding_problem

ROWS_PER_CHUNK = 4096


def split_header(line: str) -> tuple[str, list[str]]:
    """The separator that a line seems to use, and its cells."""
    line = line[:5000]
    try:
        separator = csv.Sniffer().sniff(line, ",;\t|").delimiter
    except csv.Error:
        separator = ","
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    return separator, [cell.strip() for cell in cells]


class _Feed:
    """Lines for csv.reader that can be taken back, so a stray quote spoils only its own row."""

    def __init__(self, blocks: Iterator[Lines]) -> None:
        self.blocks, self.waiting, self.taken = blocks, deque[str](), list[str]()
        self.damaged = False

    def refill(self) -> bool:
        block = next(self.blocks, None)
        if block:
            self.waiting.extend(block.lines)
            self.damaged = block.damaged
        return block is not None

    def __iter__(self) -> "_Feed":
        return self

    def __next__(self) -> str:
        if not self.waiting and not self.refill():
            raise StopIteration
        self.taken.append(self.waiting.popleft())
        return self.taken[-1] + "\n"


def read_delimited(blocks: Iterator[Lines], wanted: Wanted, tabs: bool) -> Iterator[Chunk]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LENGTH))
    feed, top = _Feed(blocks), list[tuple[str, list[str]]]()
    while len(top) < HEADER_SEARCH_ROWS and not any(wanted.recognised(row) for _, row in top):
        if not feed.refill():
            break
        top = [split_header(line) for line in list(feed.waiting)[:HEADER_SEARCH_ROWS]]
    if not any(any(row) for _, row in top):
        return
    place = wanted.find_header([row for _, row in top])
    separator, header = top[place]
    if UNDECODED.search(feed.waiting[place]):
        raise wanted.error(f"line {place + 1}: {encoding_problem(wanted)}")
    places = wanted.resolve(header)
    header_line = [feed.waiting.popleft() for _ in range(place + 1)][-1]
    dialect: dict[str, Any] = {
        "delimiter": "\t" if tabs and len(header) == 1 else separator,
        "skipinitialspace": f"{separator} " in header_line,
        "strict": True,
    }
    reader = csv.reader(feed, **dialect)

    number, rows = place + 2, list[tuple[int, list[Any] | str]]()
    while feed.waiting or feed.refill():
        feed.taken = []
        row: list[str] | str
        try:
            row = next(reader)
            if (
                separator == "\t"
                and len(feed.taken) > 1
                and _are_whole_rows(feed.taken, len(header))
            ):
                raise csv.Error("two stray quotes join rows")
        except csv.Error as error:
            feed.waiting.extendleft(reversed(feed.taken[1:]))
            del feed.taken[1:]
            row = f"badly quoted ({error}); a quote inside a quoted text must be doubled"
            if dialect["delimiter"] == "\t":  # Most TSV has no quoting at all.
                row = feed.taken[0].split("\t")
        if feed.damaged and any(map(UNDECODED.search, feed.taken)):
            row = encoding_problem(wanted)
        rows.append((number, row))
        number += len(feed.taken)
        if not feed.waiting or len(rows) == ROWS_PER_CHUNK:
            yield from_rows(header, places, rows)
            rows = []


def _are_whole_rows(lines: list[str], width: int) -> bool:
    return width > 1 and all(line.count("\t") == width - 1 for line in lines)


def read_plain_lines(blocks: Iterator[Lines], wanted: Wanted) -> Iterator[Chunk]:
    places = wanted.resolve(["text"])
    for block in blocks:
        rows = (
            encoding_problem(wanted) if block.damaged and UNDECODED.search(line) else [line]
            for line in block.lines
        )
        yield from_rows([""], places, enumerate(rows, block.first))
