"""Rows as JSON Lines, JSON, CSV or TSV, through the native formatter."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from whowrote._core.output import Strings, write_rows
from whowrote.output import escapes
from whowrote.output.columns import Column, Fault, Records, Rows

# What goes before a value, the numbers, the strings that they choose among, and the decimals.
Field = tuple[str, NDArray[Any] | None, Strings | None, int]


class _TextWriter(ABC):
    missing: str

    def __init__(self, stream: BinaryIO) -> None:
        self.stream = stream
        self._booleans = Strings(["false", "true"])
        # Escaping thousands of names for each row of a trickle would cost more than scoring it.
        self._names: tuple[object, Strings] | None = None

    @abstractmethod
    def escape(self, values: Sequence[Any]) -> list[str]: ...

    @abstractmethod
    def layout(self, rows: Rows) -> tuple[list[Field], str]:
        """The fields of a row, and its ending."""

    @abstractmethod
    def error_row(self, rows: Rows, row: int, fault: Fault) -> str: ...

    def emit(self, data: bytes | memoryview) -> None:
        self.stream.write(data)

    def write(self, rows: Rows) -> None:
        fields, ending = self.layout(rows)
        first = 0
        for row, fault in sorted((rows.faults or {}).items()):
            write_rows(fields, ending, self.missing, first, row, self.emit)
            self.emit(self.error_row(rows, row, fault).encode())
            first = row + 1
        write_rows(fields, ending, self.missing, first, len(rows), self.emit)
        self.stream.flush()

    def close(self) -> None:
        self.stream.flush()

    def choices(self, column: Column) -> Strings:
        if not isinstance(column.labels, np.ndarray):
            return Strings(self.escape(column.label_list()))
        if self._names is None or self._names[0] is not column.labels:
            self._names = column.labels, Strings(self.escape(column.label_list()))
        return self._names[1]

    def field(self, lead: str, column: Column, choices: Strings | None = None) -> Field:
        values = column.values
        if not isinstance(values, np.ndarray):
            if isinstance(values, range) or set(map(type, values)) == {int}:
                with suppress(OverflowError):
                    return lead, np.fromiter(values, np.int32, len(values)), None, 1
            return lead, None, Strings(self.escape(values)), 1
        if values.dtype.kind == "f":
            return lead, values.astype(np.float32, copy=False), None, column.decimals
        numbers = values.astype(np.int32, copy=False)
        if column.labels is None:
            return lead, numbers, self._booleans if values.dtype == bool else None, 1
        if numbers.min(initial=0) < 0:
            numbers = np.where(numbers < 0, np.int32(len(column.labels)), numbers)
        return lead, numbers, choices or self.choices(column), 1


def _unjudged(column: Column, row: int) -> Any:
    """A column's value in a row that could not be read."""
    return None if column.judged else column.plain(slice(row, row + 1))[0]


class DelimitedWriter(_TextWriter):
    missing = ""

    def __init__(self, stream: BinaryIO, separator: str, with_header: bool) -> None:
        super().__init__(stream)
        self.separator, self.has_header = separator, not with_header

    def escape(self, values: Sequence[Any]) -> list[str]:
        return escapes.csv_cells(values)

    def _line(self, values: Sequence[Any]) -> str:
        return self.separator.join(self.escape(values)) + "\n"

    def write(self, rows: Rows) -> None:
        self.columns = rows.flat()
        if not self.has_header:
            self.emit(self._line([column.name for column in self.columns]).encode())
            self.has_header = True
        super().write(rows)

    def layout(self, rows: Rows) -> tuple[list[Field], str]:
        leads = ["", *[self.separator] * (len(self.columns) - 1)]
        return list(map(self.field, leads, self.columns)), "\n"

    def error_row(self, rows: Rows, row: int, fault: Fault) -> str:
        return self._line([_unjudged(column, row) for column in self.columns])


class JsonLinesWriter(_TextWriter):
    missing, before_row, after_row = "null", "", "\n"

    def escape(self, values: Sequence[Any]) -> list[str]:
        return escapes.json_values(values)

    def layout(self, rows: Rows) -> tuple[list[Field], str]:
        fields: list[Field] = []
        pending = self.before_row + "{"  # Punctuation that waits for the next value.

        def add(lead: str, column: Column, choices: Strings | None = None) -> None:
            nonlocal pending
            fields.append(self.field(pending + lead, column, choices))
            pending = ""

        for number, column in enumerate(rows.columns):
            key = "," * bool(number) + _key(column.name)
            if isinstance(column, Records):
                pending += key + "["
                for place in range(column.width):
                    for order, part in enumerate(column.columns):
                        lead = "," if order else ",{" if place else "{"
                        add(lead + _key(part.name), part.at(place))
                    pending += "}"
                pending += "]"
            elif column.is_vector:
                pending += key + "["
                for place in range(column.width):
                    add("," * bool(place), column.at(place))
                pending += "]"
            elif column.optional:
                labels = self.escape(column.label_list())
                add("", column, Strings(["" if s == "null" else key + s for s in labels]))
            else:
                add(key, column)
        return fields, pending + "}" + self.after_row

    def error_row(self, rows: Rows, row: int, fault: Fault) -> str:
        values: dict[str, Any] = {
            column.name: [] if isinstance(column, Records) else _unjudged(column, row)
            for column in rows.columns
            if isinstance(column, Records) or not column.optional
        } | {"error": str(fault), "line": fault.line}
        members = map(str.__add__, map(_key, values), self.escape(list(values.values())))
        return self.before_row + "{" + ",".join(members) + "}" + self.after_row


class JsonWriter(JsonLinesWriter):
    """One array, with a row on each line."""

    before_row, after_row = ",\n", ""
    is_used = is_open = False

    def emit(self, data: bytes | memoryview) -> None:
        if not self.is_open:
            data, self.is_open = b"[" + data[1:], True
        self.stream.write(data)

    def write(self, rows: Rows) -> None:
        self.is_used = True
        super().write(rows)

    def close(self) -> None:
        if self.is_used:
            self.stream.write(b"\n]\n" if self.is_open else b"[]\n")


def _key(name: str) -> str:
    return escapes.json_value(name) + ":"
