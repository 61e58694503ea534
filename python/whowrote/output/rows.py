"""Columns to JSON Lines or CSV, through the native formatter."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from whowrote._core.output import Strings, write_rows
from whowrote.output import escapes


@dataclass(frozen=True)
class Column:
    """Numbers; or with `choices`, places among them; or a list of any JSON values."""

    name: str
    values: NDArray[Any] | list[Any]
    choices: Strings | None = None
    decimals: int = 6
    json_lead: str | None = None  # In place of ,"name":


class RowWriter:
    def __init__(self, stream: BinaryIO, kind: str) -> None:
        self.stream, self.is_csv = stream, kind == "csv"
        self.escape: Callable[[Any], str] = escapes.csv_cell if self.is_csv else escapes.json_value
        self.names: list[str] = []
        self.booleans = self.choices([False, True])

    def choices(self, values: Iterable[Any]) -> Strings:
        return Strings(list(map(self.escape, values)))

    def write(
        self,
        columns: Sequence[Column],
        json_ending: str = "}",
        replacements: dict[int, dict[str, Any]] | None = None,
    ) -> None:
        """A row in `replacements` is written from those values instead."""
        if self.is_csv and not self.names:
            self.names = [column.name for column in columns]
            self._write_row(dict(zip(self.names, self.names, strict=True)))
        fields = [self._field(column, place == 0) for place, column in enumerate(columns)]
        ending, missing = ("\n", "") if self.is_csv else (json_ending + "\n", "null")
        first = 0
        for row, values in sorted((replacements or {}).items()):
            write_rows(fields, ending, missing, first, row, self.stream.write)
            self._write_row(values)
            first = row + 1
        write_rows(fields, ending, missing, first, len(columns[0].values), self.stream.write)
        self.stream.flush()

    def _field(
        self, column: Column, is_first: bool
    ) -> tuple[str, NDArray[Any] | None, Strings | None, int]:
        lead = "" if is_first else ","
        if not self.is_csv:
            lead = f"{lead or '{'}{self.escape(column.name)}:"
            lead = lead if column.json_lead is None else column.json_lead
        values = column.values
        if isinstance(values, list):
            escape = str if set(map(type, values)) == {int} else self.escape
            return lead, None, Strings(list(map(escape, values))), 1
        choices = self.booleans if values.dtype == bool else column.choices
        kind = np.float32 if values.dtype.kind == "f" else np.int32
        return lead, values.astype(kind, copy=False), choices, column.decimals

    def _write_row(self, values: dict[str, Any]) -> None:
        if self.is_csv:
            line = ",".join(self.escape(values.get(name)) for name in self.names)
        else:
            line = "{" + ",".join(f'"{name}":{self.escape(v)}' for name, v in values.items()) + "}"
        self.stream.write(line.encode() + b"\n")
