"""Lines and tables for people. Rich is imported only when it has a table to draw."""

import io
import sys
from collections.abc import Iterable, Sequence
from typing import Any, BinaryIO

from whowrote.output.escapes import terminal


def cell(value: Any) -> str:
    if value is None or value != value:
        return "-"
    return f"{value:.3f}" if isinstance(value, float) else terminal(value)


def write_lines(stream: BinaryIO, lines: Iterable[str]) -> None:
    stream.write("".join(f"{line}\n" for line in lines).encode())
    stream.flush()


def write_table(
    stream: BinaryIO, title: str, header: Sequence[str], rows: Sequence[Sequence[Any]]
) -> None:
    import shutil

    from rich import box
    from rich.console import Console
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD, show_edge=False)
    for place, name in enumerate(header):
        numeric = all(isinstance(row[place], int | float | None) for row in rows)
        table.add_column(terminal(name), justify="right" if numeric else "left", overflow="fold")
    for row in rows:
        table.add_row(*map(cell, row))
    text, is_terminal = io.StringIO(), stream.isatty()
    width = shutil.get_terminal_size().columns if is_terminal else 200
    plain = {"markup": False, "emoji": False, "highlight": False}
    Console(file=text, force_terminal=is_terminal, width=width, **plain).print(table)  # type: ignore[arg-type]
    write_lines(
        stream,
        [*[title] * bool(title), *(line.rstrip() for line in text.getvalue().splitlines()), ""],
    )


def note(message: str) -> None:
    # A progress bar may be on the line.
    print("\r\x1b[K" * sys.stderr.isatty() + terminal(message), file=sys.stderr)
