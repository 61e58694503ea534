"""Feature counts as rows, or as a summary for people."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from whowrote.features import FeatureTable
from whowrote.output import terminal
from whowrote.output.columns import Column, Rows
from whowrote.output.words import counted
from whowrote.output.writers import Writer


def feature_rows(table: FeatureTable, ids: Sequence[Any] | None = None) -> Rows:
    counts = list(map(Column, table.names, table.values.T))
    return Rows(counts if ids is None else [Column("id", ids), *counts])


def write_features(writer: Writer, ids: Sequence[Any], table: FeatureTable) -> None:
    if not writer.is_table:
        return writer.write(feature_rows(table, ids))
    names, values = table.names, table.values
    summary = np.count_nonzero(values, axis=0), values.mean(axis=0), values.max(axis=0)
    rows = [row for row in zip(names, *(c.tolist() for c in summary), strict=True) if row[1]]
    title = f"{len(rows):,} of {len(names):,} features occur in {counted(len(ids), 'text')}"
    terminal.write_table(writer.stream, title, ("feature", "texts", "mean", "highest"), rows)
