"""CSV and TSV."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple

from whowrote._core.reading import Rows, Stop, TableLayout, split_rows
from whowrote._core.text import MAX_LENGTH
from whowrote.corpus.chunks import Chunk, Malformed, join
from whowrote.corpus.columns import HEADER_SEARCH_ROWS, Wanted, misfit
from whowrote.corpus.containers import text
from whowrote.corpus.sources import Source

UNIT = "line"
SEPARATORS = ",;\t|"
LONGEST_HEADER, MOST_HEADER_LINES = 20_000, 20  # By judgement.
LONGEST_QUOTED = 4 * MAX_LENGTH  # The longest text, in bytes.
UNDECODED = re.compile("[\udc80-\udcff]")
BADLY_QUOTED = "badly quoted; a quote inside a quoted text must be doubled (or say --quoting none)"
JOINED = (
    "a quote opens here and closes {} line(s) later, and those lines look like rows; say "
    "--quoting none if the quotes are part of the texts, or --quoting standard if it is one text"
)


class Header(NamedTuple):
    separator: str
    cells: list[str]
    size: int  # In lines.


def recognises(source: Source, head: str) -> bool:
    return source.suffix in (".csv", ".tsv", ".tab")


def _header_at(lines: Sequence[str], place: int, wanted: Wanted) -> Header:
    """The row that starts on a line, cut at whichever separator makes the best header of it."""
    below = [line[:LONGEST_HEADER] + "\n" for line in lines[place : place + MOST_HEADER_LINES]]

    def cut(separator: str) -> tuple[tuple[int, bool, int], Header]:
        reader = csv.reader(below, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            cells, size = next(reader), reader.line_num
        except csv.Error:
            cells, size = below[0].split(separator), 1
        cells = [cell.strip() for cell in cells]
        steady = any(line.count(separator) == len(cells) - 1 for line in below[size : size + 2])
        return (wanted.recognised(cells), steady, len(cells)), Header(separator, cells, size)

    present = [mark for mark in SEPARATORS if mark in below[0]]
    if below[0].count('"') % 2:  # The first cell may hold a line break.
        present = list(SEPARATORS)
    return max(map(cut, present or ","), key=lambda found: found[0])[1]


def _top(lines: Sequence[str], wanted: Wanted) -> dict[int, Header]:
    """The first rows, by their line's place."""
    rows, place = {}, 0
    while place < min(len(lines), HEADER_SEARCH_ROWS + 1):
        rows[place] = row = _header_at(lines, place, wanted)
        if len(row.cells) > 1 and wanted.recognised(row.cells) > 1:
            break
        place += row.size
    return rows


def _first_lines(head: str) -> list[str]:
    most = HEADER_SEARCH_ROWS + MOST_HEADER_LINES
    return head.split("\n", most)[:most]


def has_header(head: str, wanted: Wanted) -> bool:
    rows = [row.cells for row in _top(_first_lines(head), wanted).values()]
    return wanted.recognised(rows[wanted.find_header(rows)]) > 0


class Table:
    def __init__(self, source: Source, wanted: Wanted) -> None:
        self.source, self.quoting, self.blocks = source, wanted.options.quoting, text.blocks(source)
        if self.quoting not in (None, "standard", "none"):
            raise wanted.error(f"quoting must be standard or none, not {self.quoting!r}")
        self.data, self.offset, self.line = b"", 0, 1
        self.header: list[str] = []
        self.quotes_properly = False  # Whether the file is known to quote the texts that need it.
        self.labels: tuple[bytes, dict[bytes, int]] = b"", {}
        top, lines = dict[int, Header](), list[str]()
        for block in self.blocks:
            self.data += block.data
            lines = _first_lines(self.data[:-1].decode(errors="surrogateescape"))
            top = _top(lines, wanted)
            if len(lines) > HEADER_SEARCH_ROWS or any(
                wanted.recognised(r.cells) for r in top.values()
            ):
                break
        if not any(any(row.cells) for row in top.values()):
            return
        place = list(top)[wanted.find_header([row.cells for row in top.values()])]
        self.separator, self.header, size = top[place]
        own_lines = "".join(f"{line}\n" for line in lines[place : place + size])
        if UNDECODED.search(own_lines):
            raise source.error(f"line {place + 1}: {text.encoding_problem(source)}")
        tabs = source.suffix in (".tsv", ".tab") or wanted.options.input_format == "tsv"
        if tabs and len(self.header) == 1:
            self.separator = "\t"
        self.skips_spaces, self.header_bytes = f"{self.separator} " in own_lines, own_lines.encode()
        above = "".join(f"{line}\n" for line in lines[:place]).encode(errors="surrogateescape")
        self.offset, self.line = len(above) + len(self.header_bytes), place + size + 1

    def chunks(self, places: dict[str, int]) -> Iterator[Chunk]:
        usual, unquoted = (
            TableLayout(
                self.separator,
                self.skips_spaces,
                quoted,
                self.header_bytes,
                len(self.header),
                list(places.values()),
            )
            for quoted in (self.quoting != "none", False)
        )
        parts, trusted = list[Chunk](), False
        while True:
            rows = split_rows(self.data, self.offset, self.line, usual, trusted)
            parts.append(self._chunk(rows, places))
            self.offset, self.line, trusted = rows.offset, rows.line, False
            if rows.stop in (Stop.END, Stop.OPEN_QUOTE):
                yield join(parts)
                parts = []
                if self._more(until_quote=rows.stop is Stop.OPEN_QUOTE):
                    continue
                if rows.stop is Stop.END:
                    return
            problem = BADLY_QUOTED
            if rows.stop is Stop.JOINED_ROWS:
                if trusted := self._is_one_text(rows.doubted_end, places.get("author", 0)):
                    continue
                problem = JOINED.format(self.data.count(b"\n", self.offset, rows.doubted_end) - 1)
            # The doubt costs only its own line, and the next is read as a new row.
            end = self.data.index(b"\n", self.offset) + 1
            if self.separator == "\t":  # Most TSV has no quoting at all.
                alone = split_rows(self.data[self.offset : end], 0, self.line, unquoted, False)
                parts.append(self._chunk(alone, places))
            else:
                parts.append(Chunk({role: [""] for role in places}, [self.line], {0: problem}))
            self.offset, self.line = end, self.line + 1

    def records(self) -> Iterator[tuple[int, dict[str, str] | Malformed]]:
        """Every cell of each row, for an export. Its quotes are a program's, and are trusted."""
        self.quoting = "standard"
        places = {name: place for place, name in enumerate(self.header) if name}
        for chunk in self.chunks(places) if places else ():
            for row, cells in enumerate(zip(*map(chunk.columns.__getitem__, places), strict=True)):
                problem = chunk.errors.get(row)
                record = Malformed(problem) if problem else dict(zip(places, cells, strict=True))
                yield chunk.lines[row], record

    def _chunk(self, rows: Rows, places: dict[str, int]) -> Chunk:
        errors = {row: misfit(fields, len(self.header)) for row, fields in rows.misfits}
        errors |= dict.fromkeys(rows.undecoded, text.encoding_problem(self.source))
        lines: Any = range(self.line, rows.line)
        columns = dict(zip(places, rows.columns, strict=True))
        return Chunk(columns, lines if len(lines) == len(rows) else rows.lines, errors)

    def _more(self, until_quote: bool) -> bool:
        """Adds to what is unread. False at the end, or if no quote closes within the limit."""
        rest = self.data[self.offset :]
        size, found, added = len(rest), False, []
        while not found and size <= LONGEST_QUOTED and (block := next(self.blocks, None)):
            added.append(block.data)
            size += len(block.data)
            found = not until_quote or b'"' in block.data
        if added:
            self.data, self.offset = b"".join(chain([rest] if rest else [], added)), 0
        return found

    def _is_one_text(self, end: int, label_place: int) -> bool:
        """Whether the row up to `end`, whose lines look like rows, is all the same one text."""
        if self.quoting == "standard" or self.separator == "\t":
            return self.quoting == "standard"
        separator = self.separator.encode()

        def labels(data: bytes) -> list[bytes]:
            rows = (line.split(separator, label_place + 1) for line in data.split(b"\n"))
            return [cells[label_place] for cells in rows if len(cells) > max(label_place, 1)]

        if self.labels[0] is not self.data:
            mark = re.escape(separator)
            needed = rb'(?m)(?:^|%b) ?"[^"\n]{0,999}?(?:%b|"")[^\n]{0,999}?"(?:%b|$)' % (
                (mark,) * 3
            )
            self.quotes_properly |= re.search(needed, self.data) is not None
            self.labels = self.data, Counter(labels(self.data))
        inside = Counter(labels(self.data[self.offset : end])[1:])
        # A line that starts with the name of somebody who writes elsewhere is their row.
        return self.quotes_properly and all(
            self.labels[1][n] <= count for n, count in inside.items()
        )


def read(source: Source, wanted: Wanted) -> Iterator[Chunk]:
    table = Table(source, wanted)
    if table.header:
        yield from table.chunks(wanted.resolve(table.header))
