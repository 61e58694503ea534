"""A writer for each format."""

from collections.abc import Sequence
from typing import Any, BinaryIO, Literal, Protocol

from whowrote.output import terminal, text
from whowrote.output.columns import Faults, Rows
from whowrote.output.findings import FindingTable
from whowrote.output.rows import Finding, finding_rows

RowFormat = Literal["table", "jsonl", "json", "csv", "tsv", "parquet"]


class _RowWriter(Protocol):
    def write(self, rows: Rows) -> None: ...

    def close(self) -> None: ...


class _TableWriter:
    def __init__(self, stream: BinaryIO) -> None:
        self.stream = stream

    def write(self, rows: Rows) -> None:
        columns = rows.flat()
        cells = list(zip(*(column.plain() for column in columns), strict=True))
        terminal.write_table(self.stream, "", [column.name for column in columns], cells)

    def close(self) -> None:
        self.stream.flush()


def _row_writer(stream: BinaryIO, kind: str, with_header: bool) -> _RowWriter:
    match kind:
        case "jsonl":
            return text.JsonLinesWriter(stream)
        case "json":
            return text.JsonWriter(stream)
        case "csv" | "tsv":
            return text.DelimitedWriter(stream, "," if kind == "csv" else "\t", with_header)
        case "parquet":
            from whowrote.output.arrow import ParquetWriter

            return ParquetWriter(stream)
    return _TableWriter(stream)


class Writer:
    """Writes batches of rows or findings. A row with a fault becomes an error, in its place."""

    def __init__(self, stream: BinaryIO, kind: str, with_header: bool = True) -> None:
        self.stream, self.format, self.is_table = stream, kind, kind == "table"
        self._rows, self._table = _row_writer(stream, kind, with_header), FindingTable(stream)

    def write(
        self, found: Finding | Rows, ids: Sequence[Any] | None = None, faults: Faults | None = None
    ) -> None:
        if isinstance(found, Rows):
            self._rows.write(found)
        elif self.is_table:
            self._table.write(found, ids, faults or {})
        else:
            self._rows.write(finding_rows(found, ids, faults or {}))

    def close(self) -> None:
        self._rows.close()
