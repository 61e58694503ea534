"""The one reader: any source, as batches of clean rows."""

import itertools
import os
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Any, get_args

from whowrote._core.text import MAX_LENGTH
from whowrote.corpus import delimited, folders, records, tables
from whowrote.corpus.columns import HEADER_SEARCH_ROWS, Absent, Chunk, Wanted
from whowrote.corpus.lines import COMPRESSIONS, STDIN, Lines, read_lines, read_whole
from whowrote.corpus.options import Format, ReadOptions
from whowrote.corpus.quotes import may_quote, without_quotes
from whowrote.data.files import PathLike
from whowrote.data.signature import is_model

FORMATS = {f".{name}": name for name in get_args(Format)} | {
    ".ndjson": "jsonl",
    ".tab": "tsv",
    ".xls": "xlsx",
    ".ods": "xlsx",
}


class Reader:
    """Iterating gives one row for each row of the source, in order.

    Every chunk has "text" and "id" columns; labels are text, and missing ones None.
    """

    def __init__(
        self,
        source: PathLike,
        options: ReadOptions,
        required: tuple[str, ...] = ("text",),
        optional: tuple[str, ...] = ("id",),
        group_column: str | None = None,
        questioned: bool = True,
    ) -> None:
        self.source, self.questioned = os.fspath(source), questioned
        place = "standard input" if self.source == STDIN else self.source
        self.wanted = Wanted(place, options, required, optional, group_column)
        self.unit = "line"  # What a chunk's `lines` count.
        self.numbered = True  # Whether a row's number stands in for an id.
        self.rows = self.quoting_rows = 0
        self._notes: list[str] = []

    @property
    def notes(self) -> list[str]:
        """What was left out or assumed, so far."""
        quotes = (
            f"left out quoted replies in {self.quoting_rows:,} text(s) (--keep-quotes keeps them)"
        )
        return [*self._notes, *[quotes] * bool(self.quoting_rows)]

    def __iter__(self) -> Iterator[Chunk]:
        return (self.clean(chunk) for chunk in self._chunks() if chunk.lines)

    def _chunks(self) -> Iterator[Chunk]:
        source, wanted = self.source, self.wanted
        path = Path(source)
        if source != STDIN and not path.exists():
            raise wanted.error("no such file or folder")
        if source != STDIN and path.is_dir():
            self.unit = "file"
            return folders.read_folder(path, wanted, self.questioned, self._notes)
        if source != STDIN and is_model(source):
            raise wanted.error("this is a saved model; give the texts here")
        bare = path.with_suffix("") if path.suffix.lower() in COMPRESSIONS else path
        kind = wanted.options.input_format or FORMATS.get(bare.suffix.lower())
        if kind not in (None, *get_args(Format)):
            raise wanted.error(f"no format {kind!r}; choose from {', '.join(get_args(Format))}")
        if kind in ("parquet", "xlsx"):
            self.unit = "row"
            return (tables.read_parquet if kind == "parquet" else tables.read_workbook)(
                source, wanted
            )
        if kind == "txt":
            return folders.read_text_file(source, wanted)
        if kind == "json":
            self.unit = "record"
            return records.read_json(read_whole(source, wanted), wanted)
        return self._line_chunks(kind, read_lines(source, wanted))

    def _line_chunks(self, kind: str | None, blocks: Iterator[Lines]) -> Iterator[Chunk]:
        if kind in (None, "jsonl"):
            head = []
            for block in blocks:
                head.append(block)
                if any(map(str.strip, block.lines)):
                    kind = self._guess(block.lines, kind)
                    break
            blocks = itertools.chain(head, blocks)
        if kind == "json":
            self.unit = "record"
            text = "\n".join(line for block in blocks for line in block.lines)
            return records.read_json(text, self.wanted)
        if kind == "jsonl":
            return records.read_json_lines(blocks, self.wanted)
        if kind == "lines":
            return delimited.read_plain_lines(blocks, self.wanted)
        return delimited.read_delimited(blocks, self.wanted, tabs=kind == "tsv")

    def _guess(self, lines: list[str], kind: str | None) -> str:
        top = [line.strip() for line in lines[:1000] if line.strip()][:HEADER_SEARCH_ROWS]
        if top and (top[0] == "[" or top[0].replace(" ", "").startswith("[{")):
            return "json"
        # A followed file may be joined in the middle of a line.
        if kind or any(line.startswith("{") for line in top[:2]):
            return "jsonl"
        wanted = self.wanted
        expects_table = wanted.named("text") or len(wanted.required) > 1 or self.source != STDIN
        if expects_table or any(wanted.recognised(delimited.split_header(line)[1]) for line in top):
            return "csv"
        self._notes.append("found no header, so took each line for one text")
        return "lines"

    def clean(self, chunk: Chunk) -> Chunk:
        count = len(chunk.lines)
        columns: dict[str, list[Any]] = {role: [None] * count for role in self.wanted.required}
        columns |= chunk.columns
        texts = columns["text"]
        if set(map(type, texts)) != {str} or max(map(len, texts)) > MAX_LENGTH:
            texts = [_text(value, row, chunk.errors) for row, value in enumerate(texts)]
        if not self.wanted.options.keep_quotes:
            for row in may_quote(texts):
                own = without_quotes(texts[row])
                self.quoting_rows += own is not texts[row]
                texts[row] = own
        columns["text"] = texts
        for role in {"author", "topic", "group"} & columns.keys():
            columns[role] = [
                _label(value, role, row, chunk.errors) for row, value in enumerate(columns[role])
            ]
        if "date" in columns:
            columns["date"] = [
                None if v is Absent else str(v) if isinstance(v, list | dict) else v
                for v in columns["date"]
            ]

        numbers = range(self.rows + 1, self.rows + count + 1)
        self.rows += count
        if "id" not in columns:
            columns["id"] = list(numbers) if self.numbered else [None] * count
        elif not set(map(type, columns["id"])) <= {str, int}:
            columns["id"] = [
                v if type(v) in (str, int) else _label(v, "id", 0, {}) for v in columns["id"]
            ]
        return Chunk(columns, chunk.lines, chunk.errors)


def _scalar(value: Any) -> str | None:
    if value is None or value is Absent or value != value:
        return None
    # Spreadsheets keep whole numbers as floats.
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _text(value: Any, row: int, errors: dict[int, str]) -> str:
    if value is Absent:
        errors.setdefault(row, "the text field is missing")
    elif isinstance(value, list | dict | bytes):
        errors.setdefault(
            row, f"the text is a {type(value).__name__}; name a text with --text-column"
        )
    elif isinstance(value, str) and len(value) > MAX_LENGTH:
        errors.setdefault(row, f"the text is longer than the limit of {MAX_LENGTH:,} characters")
    else:
        return _scalar(value) or ""
    return ""


def _label(value: Any, role: str, row: int, errors: dict[int, str]) -> str | None:
    if isinstance(value, list | dict | bytes):
        errors.setdefault(
            row, f"the {role} is a {type(value).__name__}; name a field inside it, as in a.b"
        )
        return None
    text = value if isinstance(value, str) else _scalar(value) or ""
    return unicodedata.normalize("NFC", text).strip() or None
