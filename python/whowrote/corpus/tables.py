"""Parquet files and Excel workbooks."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from whowrote.corpus.columns import HEADER_SEARCH_ROWS, Chunk, Wanted, from_rows


def _flat(table: Any) -> Any:
    """Nested fields as columns with dotted names."""
    import pyarrow as pa

    while any(pa.types.is_struct(field.type) for field in table.schema):
        table = table.flatten()
    return table


def read_parquet(source: str, wanted: Wanted) -> Iterator[Chunk]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        # An open file, because Arrow would take some names for URLs.
        with Path(source).open("rb") as stream:
            file = pq.ParquetFile(stream)
            names = _flat(file.schema_arrow.empty_table()).column_names
            chosen = {role: names[place] for role, place in wanted.resolve(names).items()}
            first = 1
            for batch in file.iter_batches(4096, columns=list(dict.fromkeys(chosen.values()))):
                table = _flat(pa.Table.from_batches([batch]))
                columns = {role: _values(table[name]) for role, name in chosen.items()}
                yield Chunk(columns, range(first, first + len(table)))
                first += len(table)
    except (OSError, pa.ArrowException) as error:
        raise wanted.error(f"cannot read as Parquet: {error}") from None


def _values(column: Any) -> list[Any]:
    import pyarrow as pa

    if pa.types.is_timestamp(column.type):  # Python has no nanoseconds.
        column = column.cast(pa.timestamp("us", column.type.tz), safe=False)
    values: list[Any] = column.to_pylist()
    return values


def read_workbook(source: str, wanted: Wanted) -> Iterator[Chunk]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_path(source)
        chosen = wanted.options.sheet
        if chosen is not None and chosen not in book.sheet_names:
            raise wanted.error(f"no sheet {chosen!r} among {', '.join(book.sheet_names)}")
        names = [chosen] if chosen else book.sheet_names
        opened = (book.get_sheet_by_name(name, load_merged_cells=False) for name in names)
        sheets = {s.name: rows for s in opened if (rows := s.to_python(skip_empty_area=False))}
    except (OSError, CalamineError) as error:
        raise wanted.error(f"cannot read as a workbook: {error}") from None
    tops = {
        name: [[str(cell).strip() for cell in row] for row in rows[:HEADER_SEARCH_ROWS]]
        for name, rows in sheets.items()
    }
    likely = [name for name, top in tops.items() if any(map(wanted.recognised, top))]
    if len(likely) > 1:
        raise wanted.error(
            f"sheets {' and '.join(likely)} all hold comments; name one with --sheet"
        )
    for name in (likely or list(sheets))[:1]:
        place = wanted.find_header(tops[name])
        header = tops[name][place]
        yield from_rows(
            header, wanted.resolve(header), enumerate(sheets[name][place + 1 :], place + 2)
        )
