"""The rows of a CSV file, of any size. A doubtful quote costs only its own line."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from whowrote._core.reading import Quoting, Rows, Stop, TableLayout, split_rows
from whowrote._core.text import MAX_LENGTH
from whowrote.corpus.chunks import Chunk, Malformed, join
from whowrote.corpus.columns import HEADER_SEARCH_ROWS, Wanted
from whowrote.corpus.containers import text
from whowrote.corpus.containers.table_headers import Header, find_header
from whowrote.corpus.sources import Source

QUOTINGS = {None: Quoting.DOUBTED, "standard": Quoting.TRUSTED, "none": Quoting.NONE}
LONGEST_QUOTED = 4 * MAX_LENGTH  # The longest text, in bytes.
UNDECODED = re.compile("[\udc80-\udcff]")
SMALL_NUMBER = re.compile(r"\d{0,3}")
MISFIT = (
    "{} fields where the header has {}; a text that holds the separator or a line break needs "
    "quotes"
)
BADLY_QUOTED = "badly quoted; a quote inside a quoted text must be doubled (or say --quoting none)"
JOINED = (
    "a quote opens here and closes {} line(s) later, and those lines look like rows; say "
    "--quoting none if the quotes are part of the texts, or --quoting standard if it is one text"
)


def _encoded(lines: list[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode(errors="surrogateescape")


class Table:
    def __init__(self, source: Source, wanted: Wanted) -> None:
        if wanted.options.quoting not in QUOTINGS:
            raise wanted.error(f"quoting must be standard or none, not {wanted.options.quoting!r}")
        self.source, self.quoting = source, QUOTINGS[wanted.options.quoting]
        self.blocks, self.data = text.blocks(source, text.utf8(source, keep_lone=True)), b""
        header = self._header(wanted)
        self.header = header.cells if any(header.cells) else []
        self.header_bytes, self.separator = _encoded(header.lines), header.separator
        self.offset = len(_encoded(header.above) + self.header_bytes)
        self.line = len(header.above) + len(header.lines) + 1
        if any(map(UNDECODED.search, header.lines)):
            raise source.error(f"line {len(header.above) + 1}: {text.encoding_problem(source)}")
        tabs = source.suffix in (".tsv", ".tab") or wanted.options.input_format == "tsv"
        if tabs and len(self.header) == 1:
            self.separator = "\t"
        self.data = self.data[: self.offset] + self._with_returns_settled(self.data[self.offset :])
        self.label_place = next(iter(wanted.matches("author", self.header)), 0)
        # Whether the file is known to quote the texts that need it.
        self.quotes_properly = self.header_bytes.startswith(b'"')
        self.labels, self.labelled_to = set[str](), 0  # Of the rows around a doubtful one.

    def _header(self, wanted: Wanted) -> Header:
        """Reads no more than it must, as a feed's next line may be late."""
        header = Header(",", [], [], [])
        for block in self.blocks:
            self.data += block.data
            header = find_header(self.data[:-1].decode(errors="surrogateescape"), wanted)
            if block.first + block.size > HEADER_SEARCH_ROWS + 1 or wanted.recognised(header.cells):
                break
        return header

    def _with_returns_settled(self, data: bytes) -> bytes:
        """A lone CR ends a line only between whole rows: pandas leaves one in a text unquoted."""

        def settled(line: bytes) -> bytes:
            counts = (part.count(self.separator.encode()) for part in line.split(b"\r") if part)
            return (
                line.replace(b"\r", b"\n")
                if min(counts, default=len(self.header)) + 1 >= len(self.header)
                else line
            )

        if b"\r" not in data:
            return data
        return b"\n".join(settled(line) if b"\r" in line else line for line in data.split(b"\n"))

    def _layout(self, quoting: Quoting, places: list[int]) -> TableLayout:
        spaced = f"{self.separator} ".encode() in self.header_bytes
        width = len(self.header)
        return TableLayout(self.separator, spaced, quoting, self.header_bytes, width, places)

    def chunks(self, places: dict[str, int]) -> Iterator[Chunk]:
        usual, unquoted = (
            self._layout(q, [*places.values()]) for q in (self.quoting, Quoting.NONE)
        )
        parts, trusted = list[Chunk](), False
        while True:
            start = self.offset
            rows = split_rows(self.data, start, self.line, usual, trusted)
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
                doubted = self.data[self.offset : rows.doubted_end]
                if trusted := self._is_one_text(doubted, start):
                    continue
                problem = JOINED.format(doubted.count(b"\n") - 1)
            end = self.data.index(b"\n", self.offset) + 1
            if self.separator == "\t":  # Most TSV has no quoting at all.
                alone = split_rows(self.data[self.offset : end], 0, self.line, unquoted, False)
                parts.append(self._chunk(alone, places))
            else:
                parts.append(Chunk({role: [""] for role in places}, [self.line], {0: problem}))
            self.offset, self.line = end, self.line + 1

    def records(self) -> Iterator[tuple[int, dict[str, str] | Malformed]]:
        """Every cell of each row, for an export. Its quotes are a program's, and are trusted."""
        self.quoting = Quoting.TRUSTED
        places = {name: place for place, name in enumerate(self.header) if name}
        for chunk in self.chunks(places) if places else ():
            for row, cells in enumerate(zip(*map(chunk.columns.__getitem__, places), strict=True)):
                problem = chunk.errors.get(row)
                record = Malformed(problem) if problem else dict(zip(places, cells, strict=True))
                yield chunk.lines[row], record

    def _chunk(self, rows: Rows, places: dict[str, int]) -> Chunk:
        errors = {row: MISFIT.format(fields, len(self.header)) for row, fields in rows.misfits}
        errors |= dict.fromkeys(rows.undecoded, text.encoding_problem(self.source))
        lines: Any = range(self.line, rows.line)
        columns = dict(zip(places, rows.columns, strict=True))
        return Chunk(columns, lines if len(lines) == len(rows) else rows.lines, errors)

    def _more(self, until_quote: bool) -> bool:
        """Adds to what is unread. False at the end, or if no quote closes within the limit."""
        rest = self.data[self.offset :]
        size, found, added = len(rest), False, []
        while not found and size <= LONGEST_QUOTED and (block := next(self.blocks, None)):
            added.append(self._with_returns_settled(block.data))
            size += len(block.data)
            found = not until_quote or b'"' in block.data
        if added:
            self.data = b"".join(chain([rest] if rest else [], added))
            self.offset = self.labelled_to = 0
        return found

    def _is_one_text(self, doubted: bytes, start: int) -> bool:
        """Whether a row whose lines look like rows is one all the same. A row is at `start`."""
        layout = self._layout(Quoting.TRUSTED, [self.label_place])
        if self.offset >= self.labelled_to:
            around = split_rows(self.data, start, 0, layout, False)
            self.labels, self.labelled_to = set(around.columns[0]), around.offset
            mark = re.escape(self.separator).encode()
            needed = rb'(?m)(?:^|%b) ?"[^"\n]{0,999}?(?:%b|"")[^\n]{0,999}?"(?:%b|$)' % (
                (mark,) * 3
            )
            self.quotes_properly = self.quotes_properly or bool(
                re.compile(needed).search(self.data, start, around.offset)
            )
        own = split_rows(doubted, 0, 0, layout, False).columns[0]
        lines = (
            line.split(self.separator) for line in doubted.decode(errors="replace").split("\n")
        )
        named = {cells[self.label_place] for cells in lines if len(cells) >= len(self.header)}
        # A line that names somebody else who writes nearby is their row. "5,27 km" names nobody.
        others = (named & self.labels).difference(own)
        return self.quotes_properly and all(map(SMALL_NUMBER.fullmatch, others))
