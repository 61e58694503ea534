"""Where a run's results go. Everything is checked before any work is done."""

import sys
from collections.abc import Collection, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, get_args

from whowrote.corpus.destinations import check_destinations
from whowrote.data.errors import WhowroteError
from whowrote.data.extras import require
from whowrote.data.files import replacing
from whowrote.data.progress import Job, working
from whowrote.output.suffixes import BINARY_FORMATS, check_suffix, format_for
from whowrote.output.writers import RowFormat, Writer

Sources = Sequence[str | None]


@dataclass(frozen=True)
class Sink:
    path: Path | None  # None for standard output.
    format: str

    def progress(self, label: str, unit: str) -> AbstractContextManager[Job]:
        """Rows on the screen are their own progress."""
        is_shown = self.path is None and sys.stdout.isatty()
        return nullcontext(Job(label)) if is_shown else working(label, unit=unit)

    @contextmanager
    def stream(self, private: bool = False) -> Iterator[BinaryIO]:
        if self.path is None:
            yield sys.stdout.buffer
        else:
            with replacing(self.path, private=private) as stream:
                yield stream

    @contextmanager
    def open(self, private: bool = False) -> Iterator[Writer]:
        with self.stream(private) as stream:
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
    if str(report) == "-":
        raise WhowroteError("--report needs a file's name, such as case.html")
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
