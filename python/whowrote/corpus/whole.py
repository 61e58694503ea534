"""A whole source as a `Corpus`."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import Any

from whowrote.corpus import dates
from whowrote.corpus.columns import Chunk
from whowrote.corpus.options import ReadOptions
from whowrote.corpus.reader import Reader
from whowrote.data.corpus import Corpus
from whowrote.data.errors import WhowroteError
from whowrote.data.files import PathLike

PLACEHOLDERS = frozenset(
    (
        "[deleted]",
        "[removed]",
        "[deleted user]",
        "[deleted by user]",
        "<deleted>",
        "(deleted)",
        "deleted user",
        "deleted account",
        "[unknown]",
        "[anonymous]",
        "anonymous",
    )
)


@dataclass(frozen=True)
class Rows:
    """Every row of a source, by role."""

    columns: dict[str, list[Any]]
    lines: list[int]

    def without(self, dropped: set[int]) -> "Rows":
        if not dropped:
            return self
        kept = [row for row in range(len(self.lines)) if row not in dropped]
        columns = {role: [values[row] for row in kept] for role, values in self.columns.items()}
        return Rows(columns, [self.lines[row] for row in kept])


def join(chunks: Iterable[Chunk]) -> Chunk:
    columns: dict[str, list[Any]] = {}
    lines: list[int] = []
    errors: dict[int, str] = {}
    for chunk in chunks:
        errors |= {len(lines) + row: problem for row, problem in chunk.errors.items()}
        for role in columns.keys() | chunk.columns.keys():
            if role not in columns:
                columns[role] = [None] * len(lines)
            columns[role] += chunk.columns.get(role) or [None] * len(chunk.lines)
        lines += chunk.lines
    return Chunk(columns, lines, errors)


def collect(
    reader: Reader, label: str | None, chunks: Iterable[Chunk] | None = None
) -> tuple[Rows, list[str]]:
    """All rows, or the first fault, and notes. Rows with no real `label` or text are left out."""

    def checked(chunk: Chunk) -> Chunk:
        if chunk.errors:
            row = min(chunk.errors)
            raise reader.wanted.error(f"{reader.unit} {chunk.lines[row]}: {chunk.errors[row]}")
        return chunk

    whole = join(map(checked, chunks or reader))
    if not whole.lines:
        raise reader.wanted.error("there are no rows to read")
    rows, notes = Rows(whole.columns, list(whole.lines)), reader.notes
    if label is None or not any(rows.columns.get(label, ())):
        if label in reader.wanted.required:
            raise reader.wanted.error(f"the {label} column is empty")
        return rows, notes

    labels, texts = rows.columns[label], rows.columns["text"]
    reasons = {
        f"no {label}": [row for row, name in enumerate(labels) if name is None],
        "no text of their own": [
            row for row, text in enumerate(texts) if not text or text.isspace()
        ],
    }
    if reader.questioned:
        del reasons["no text of their own"]
    if not reader.wanted.options.keep_placeholders:
        names = {name for name in set(labels) if name and name.casefold() in PLACEHOLDERS}
        reasons["a placeholder such as [deleted] (--keep-placeholders keeps them)"] = [
            row
            for row, (name, text) in enumerate(zip(labels, texts, strict=True))
            if name in names or text in ("[deleted]", "[removed]")
        ]
    notes += [
        f"left out {len(found):,} row(s) with {reason}, "
        f"first at {reader.unit} {rows.lines[found[0]]}"
        for reason, found in reasons.items()
        if found
    ]
    rows = rows.without({row for found in reasons.values() for row in found})
    if not rows.lines:
        raise reader.wanted.error(f"nothing is left: {'; '.join(notes)}")
    return rows, notes


def read_corpus(
    source: PathLike, options: ReadOptions, *, needs_authors: bool, questioned: bool = False
) -> Corpus:
    required = ("text", "author") if needs_authors else ("text",)
    optional = ("topic", "date") if needs_authors else ("author", "id", "topic", "date")
    reader = Reader(source, options, required, optional, questioned=questioned)
    rows, notes = collect(reader, "author" if needs_authors or not questioned else None)
    columns = {
        role: values
        for role, values in rows.columns.items()
        if role == "text" or any(v is not None for v in values)
    }
    if "date" in columns:
        columns["date"] = dates.normalise(columns["date"], rows.lines, reader.unit, reader.wanted)
    report(reader, notes)
    return Corpus(columns["text"], *map(columns.get, ("author", "id", "topic", "date")))


def report(reader: Reader, notes: list[str]) -> None:
    for note in notes:
        logging.getLogger("whowrote").warning("%s: %s", reader.wanted.place, note)


def read(source: PathLike, *, questioned: bool = False, **options: Any) -> Corpus:
    """Read a file, a folder, or "-" for standard input. The options are those of `ReadOptions`.

    What is left out is logged as a warning. With `questioned=True` every row is kept, and a PAN
    problem gives its unknown texts.
    """
    accepted = [option.name for option in fields(ReadOptions)]
    for name in options.keys() - accepted:
        raise WhowroteError(f"read has no option {name!r}; it has {', '.join(accepted)}")
    return read_corpus(source, ReadOptions(**options), needs_authors=False, questioned=questioned)
