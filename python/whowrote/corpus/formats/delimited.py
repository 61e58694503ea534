"""CSV and TSV."""

from collections.abc import Iterator

from whowrote.corpus.chunks import Chunk
from whowrote.corpus.columns import Wanted
from whowrote.corpus.containers.table import Table
from whowrote.corpus.sources import Source

UNIT = "line"


def recognises(source: Source, head: str) -> bool:
    return source.suffix in (".csv", ".tsv", ".tab")


def read(source: Source, wanted: Wanted) -> Iterator[Chunk]:
    table = Table(source, wanted)
    if table.header:
        yield from table.chunks(wanted.resolve(table.header))
