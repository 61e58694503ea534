"""A plain text file, which is one text; and what every kind of document shares."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import PurePath
from typing import Any

from whowrote._core.text import MAX_LENGTH
from whowrote.corpus.chunks import Chunk
from whowrote.corpus.columns import Wanted
from whowrote.corpus.containers import text
from whowrote.corpus.options import ReadOptions
from whowrote.corpus.sources import Source
from whowrote.corpus.tally import Tally

UNIT = "file"


def recognises(source: Source, head: str) -> bool:
    return source.suffix == ".txt"


def read(source: Source, wanted: Wanted) -> Iterator[Chunk]:
    yield document(text.texts(source), source, wanted)


def document(parts: Iterable[str], source: Source, wanted: Wanted, date: Any = None) -> Chunk:
    if "author" in wanted.required and not source.inside:
        raise wanted.error(
            "a document names no authors; give an export, a table or a folder for each author, "
            "or if this is a table, say --input-format csv"
        )
    kept, size = [], 0
    for part in parts:
        kept.append(part)
        if (size := size + len(part)) > MAX_LENGTH:
            raise source.error(f"longer than the limit of {MAX_LENGTH:,} characters; split it")
    name = str(source.inside or PurePath(source.path).name)
    # An editor's final line break is not the writer's.
    row = {"text": "".join(kept).rstrip(), "id": name, "author": source.author, "date": date}
    return one_row(row, wanted)


def one_row(row: dict[str, Any], wanted: Wanted) -> Chunk:
    """From values that have their usual names, whatever names the options give for tables."""
    usual, names = replace(wanted, options=ReadOptions(), tally=Tally()), list(row)
    places = usual.resolve(names)
    return Chunk({r: [row[names[at]]] for r, at in places.items() if r in wanted.roles}, [1])
