"""Feature counts as a table."""

from typing import Any, BinaryIO

import numpy as np

from whowrote.features import FeatureTable
from whowrote.output import terminal
from whowrote.output.escapes import visible
from whowrote.output.rows import Column, RowWriter


def write_features(stream: BinaryIO, kind: str, ids: list[Any], table: FeatureTable) -> None:
    names, values = table.names, table.values
    if kind == "table":
        summary = np.count_nonzero(values, axis=0), values.mean(axis=0), values.max(axis=0)
        rows = [row for row in zip(names, *(c.tolist() for c in summary), strict=True) if row[1]]
        title = f"{len(rows):,} of {len(names):,} features occur in {len(ids):,} text(s)"
        terminal.write_table(stream, title, ("feature", "texts", "mean", "highest"), rows)
    elif kind == "parquet":
        import pyarrow as pa
        import pyarrow.parquet as pq

        labels = [None if value is None else visible(str(value)) for value in ids]
        columns = {"id": labels} | dict(zip(names, np.ascontiguousarray(values.T), strict=True))
        pq.write_table(pa.table(columns), stream)
    else:
        counts = map(Column, names, values.T)
        RowWriter(stream, kind).write([Column("id", ids), *counts])
