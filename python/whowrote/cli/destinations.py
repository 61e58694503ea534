"""Where a run's results go. Everything is checked before any work is done."""

import sys
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, get_args

from whowrote.corpus.destinations import check_destinations
from whowrote.data.errors import WhowroteError
from whowrote.data.extras import require
from whowrote.data.files import replacing
from whowrote.output.suffixes import BINARY_FORMATS, check_suffix, format_for
from whowrote.output.writers import RowFormat, Writer

Sources = Sequence[str | None]


@dataclass(frozen=True)
class Sink:
    path: Path | None  # None for standard output.
    format: str

    @contextmanager
    def stream(self) -> Iterator[BinaryIO]:
        if self.path is None:
            yield sys.stdout.buffer
        else:
            with replacing(self.path, private=False) as stream:
                yield stream

    @contextmanager
    def open(self) -> Iterator[Writer]:
        with self.stream() as stream:
            writer = Writer(stream, self.format)
            yield writer
            writer.close()


def rows(
    chosen: str | None,
    output: Path | None,
    sources: Sources,
    report: Path | None = None,
    *,
    formats: Collection[str] = get_args(RowFormat),
    default: str = "table",
) -> Sink:
    """For `--format` and `-o`. Standard input into a pipe gives JSON Lines rather than a table."""
    path = None if str(output) == "-" else output
    check_destinations(sources, path, report)
    if report:
        check_suffix(report, "html")
    if default == "table" and "-" in sources[1:] and not (path is None and sys.stdout.isatty()):
        default = "jsonl"
    kind = format_for(path, formats, chosen, default) if path else chosen or default
    if kind == "parquet":
        require("pyarrow", "parquet", "writing Parquet")
    if kind in BINARY_FORMATS and path is None and sys.stdout.isatty():
        raise WhowroteError(f"{kind} is not for a terminal; name a file with -o")
    return Sink(path, kind)
