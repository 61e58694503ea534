"""Rows as Arrow tables, for Spark and for Parquet files."""

import shutil
import tempfile
from collections.abc import Sequence
from typing import IO, Any, BinaryIO

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from whowrote.output.columns import Column, Records, Rows
from whowrote.output.escapes import visible

ROW_GROUP = 1 << 16  # A judgement: large enough to compress, and a few megabytes.


def to_table(rows: Rows) -> pa.Table:
    faulty = np.zeros(len(rows), bool)
    faulty[list(rows.faults or ())] = True
    return pa.table(
        {
            column.name: _records(column, faulty)
            if isinstance(column, Records)
            else _array(column, faulty & column.judged)
            for column in rows.with_errors()
        }
    )


def _values(values: Sequence[Any]) -> pa.Array:
    """Values of one type keep it; a mixture becomes text."""
    try:
        return pa.array(values, from_pandas=True)
    except (pa.ArrowException, UnicodeError, OverflowError):
        return pa.array([None if v is None else visible(str(v)) for v in values], pa.string())


def _array(column: Column, blank: NDArray[np.bool_] | None = None) -> pa.Array:
    if not isinstance(column.values, np.ndarray):
        return _values(column.values)
    numbers = column.values.ravel()
    if column.is_vector:
        return pa.FixedSizeListArray.from_arrays(pa.array(numbers), column.width)
    missing = numbers < 0 if column.labels is not None else numbers != numbers
    array = pa.array(numbers, mask=missing if blank is None else missing | blank)
    if column.labels is None:
        return array
    labels = _values(column.label_list())
    return (labels.cast(pa.string()) if labels.type == pa.null() else labels).take(array)


def _records(records: Records, faulty: NDArray[np.bool_]) -> pa.Array:
    parts = [
        _array(Column(part.name, np.asarray(part.values)[~faulty].ravel(), part.labels))
        for part in records.columns
    ]
    starts = np.concatenate([[0], np.cumsum(~faulty) * records.width]).astype(np.int32)
    fields = pa.StructArray.from_arrays(parts, [part.name for part in records.columns])
    return pa.ListArray.from_arrays(starts, fields)


def _common_schema(schemas: Sequence[pa.Schema]) -> pa.Schema:
    def common(name: str) -> pa.DataType:
        types = {schema.field(name).type for schema in schemas} - {pa.null()}
        return types.pop() if len(types) == 1 else pa.string()

    return pa.schema({name: common(name) for name in schemas[0].names})


class ParquetWriter:
    """Writes to a spool, because ids that begin as numbers may go on as text."""

    def __init__(self, stream: BinaryIO) -> None:
        self.stream = stream
        self.pending: list[pa.Table] = []
        self.spool: IO[bytes] | None = None
        self.writer: Any = None

    def write(self, rows: Rows) -> None:
        self.pending.append(to_table(rows))
        if sum(map(len, self.pending)) >= ROW_GROUP:
            self._flush()

    def close(self) -> None:
        self._flush()
        if self.spool:
            self.writer.close()
            with self.spool:
                self.spool.seek(0)
                shutil.copyfileobj(self.spool, self.stream, 1 << 20)

    def _flush(self) -> None:
        if not self.pending:
            return
        schemas = [part.schema for part in (*self.pending, self.writer) if part is not None]
        schema = _common_schema(schemas)
        if self.writer is None or schema != self.writer.schema:
            self._start(schema)
        self.writer.write_table(pa.concat_tables(table.cast(schema) for table in self.pending))
        self.pending.clear()

    def _start(self, schema: pa.Schema) -> None:
        """A new spool, with whatever the last one held."""
        import pyarrow.parquet as pq

        old_spool, old_writer = self.spool, self.writer
        self.spool = tempfile.TemporaryFile()  # noqa: SIM115
        # Scores hardly repeat, and trying a dictionary on them doubles the time.
        named = ["match", "note", "author", "verdict", "suspects.list.element.author"]
        self.writer = pq.ParquetWriter(self.spool, schema, use_dictionary=named)
        if old_spool:
            old_writer.close()
            with old_spool:
                for batch in pq.ParquetFile(old_spool).iter_batches(ROW_GROUP):
                    self.writer.write_table(pa.table(batch).cast(schema))
