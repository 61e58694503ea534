"""Parquet: one file, or a part of a folder of them."""

from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import unquote

from whowrote.corpus.chunks import Chunk
from whowrote.corpus.columns import Wanted
from whowrote.corpus.containers import zips
from whowrote.corpus.sources import READ_SIZE, Source
from whowrote.data.extras import require

UNIT = "row"
ROWS_PER_CHUNK = 4096
NO_VALUE = "__HIVE_DEFAULT_PARTITION__"


def recognises(source: Source, head: str) -> bool:
    return head.startswith("PAR1\x15")


def _names(fields: Iterable[Any]) -> Iterator[str]:
    """Those of `_flat`. To flatten an empty table would make Arrow import pandas."""
    import pyarrow as pa

    for field in fields:
        yield from _names(field.flatten()) if pa.types.is_struct(field.type) else [field.name]


def _flat(table: Any) -> Any:
    """Nested fields as columns with dotted names."""
    import pyarrow as pa

    while any(pa.types.is_struct(field.type) for field in table.schema):
        table = table.flatten()
    return table


def _partitions(source: Source) -> dict[str, str | None]:
    """The columns that folders such as author=ann stand for."""
    pairs = (part.partition("=") for part in (source.inside.parts[:-1] if source.inside else ()))
    return {name: None if v == NO_VALUE else unquote(v) for name, mark, v in pairs if mark}


def read(source: Source, wanted: Wanted) -> Iterator[Chunk]:
    require("pyarrow", "parquet", f"{source.name}: reading Parquet")
    import pyarrow as pa
    import pyarrow.parquet as pq

    # An open file, because Arrow would take some names for URLs.
    with zips.seekable(source) as stream, source.failing("cannot read as Parquet"):
        file = pq.ParquetFile(stream, buffer_size=READ_SIZE, pre_buffer=False)
        stored = list(_names(file.schema_arrow))
        given = {name: value for name, value in _partitions(source).items() if name not in stored}
        names = [*stored, *given]
        chosen = {role: names[place] for role, place in wanted.resolve(names).items()}
        first, needed = 1, [name for name in dict.fromkeys(chosen.values()) if name not in given]
        for batch in file.iter_batches(ROWS_PER_CHUNK, columns=needed, use_threads=False):
            table, errors = _flat(pa.Table.from_batches([batch])), dict[int, str]()
            columns = {
                role: [given[name]] * len(table) if name in given else _values(table, name, errors)
                for role, name in chosen.items()
            }
            yield Chunk(columns, range(first, first + len(table)), errors)
            first += len(table)


def _values(table: Any, name: str, errors: dict[int, str]) -> list[Any]:
    import pyarrow as pa

    column = table[name]
    if pa.types.is_timestamp(column.type):  # Python has no nanoseconds.
        column = column.cast(pa.timestamp("us", column.type.tz), safe=False)
    try:
        return list(column.to_pylist())
    except (ValueError, OverflowError):
        values: list[Any] = [None] * len(column)
    for row, value in enumerate(column):
        try:
            values[row] = value.as_py()
        except (ValueError, OverflowError) as error:
            errors[row] = f"a bad value in the column {name}: {error}"
    return values
