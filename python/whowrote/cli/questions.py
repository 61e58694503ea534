"""The questioned texts of a run, in batches."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from whowrote.corpus import folders, whole
from whowrote.corpus.columns import Chunk
from whowrote.corpus.options import ReadOptions
from whowrote.corpus.reader import Reader
from whowrote.data.batching import batches
from whowrote.data.errors import WhowroteError
from whowrote.output.columns import Fault, Faults

CHUNKS_PER_BATCH = 6


@dataclass(frozen=True)
class Batch:
    texts: list[str]
    ids: list[Any]
    groups: list[Any] | None
    faults: Faults  # By row. Such a row's text is empty.
    writers: list[str | None] | None = None  # If they were asked for, and the source names any.


class Questions:
    def __init__(
        self,
        source: str | None,
        text: str | None,
        reading: ReadOptions,
        group_by: str | None = None,
        *,
        writers: bool = False,
    ) -> None:
        if (source is None) == (text is None):
            raise WhowroteError("give either QUESTIONED (a file, a folder or -) or --text")
        required = ("text", "group") if group_by else ("text",)
        optional = ("id", "author") if writers else ("id",)
        self.reader = Reader(
            source or "--text", reading.of("questioned"), required, optional, group_by
        )
        if source not in (None, "-") and not Path(self.reader.source).exists():
            raise self.reader.wanted.error("no such file or folder")
        self.text, self.group_by = text, group_by
        self.fault_count, self.first_fault = 0, ""

    def whole(self) -> Batch:
        """The rows to pool, all at once. Malformed ones are left out, and `finish` says so."""
        chunks = (chunk.without(set(self._faults(chunk))) for chunk in self._chunks())
        rows, notes = whole.collect(self.reader, "group" if self.group_by else None, chunks)
        whole.report(self.reader, notes)
        return self._batch(rows.columns, {})

    def every_row(self) -> Batch:
        """What `as_they_arrive` gives, as one batch."""
        if self.group_by:
            return self.whole()
        chunk = whole.join(self._chunks())
        self._end()
        return self._batch(chunk.columns, self._faults(chunk))

    def as_they_arrive(self) -> Iterator[Batch]:
        """A row for each row of the source, malformed ones too. Groups come as one batch."""
        if self.group_by:
            yield self.whole()
            return
        for chunk in map(whole.join, batches(self._chunks(), CHUNKS_PER_BATCH)):
            yield self._batch(chunk.columns, self._faults(chunk))
        self._end()

    def feed(self) -> Iterator[Batch]:
        """Comments as they arrive, with accounts as `groups`, and the feed's own ids or None.

        Malformed rows, and those with no account or a placeholder for one, are left out.
        """
        self.reader.numbered, nameless = False, 0
        for chunk in map(whole.join, batches(self._chunks(), CHUNKS_PER_BATCH)):
            chunk = chunk.without(set(self._faults(chunk)))
            keep = self.reader.wanted.options.keep_placeholders
            dropped = {
                row
                for row, name in enumerate(chunk.columns["group"])
                if name is None or (not keep and name.casefold() in whole.PLACEHOLDERS)
            }
            nameless += len(dropped)
            yield self._batch(chunk.without(dropped).columns, {})
        self._end()
        if nameless:
            whole.report(self.reader, [f"left out {nameless:,} row(s) with no account"])

    def _chunks(self) -> Iterable[Chunk]:
        if self.text is None:
            return iter(self.reader)
        chunk = folders.chunk_of({"text": [self.text], "id": ["text"]}, self.reader.wanted)
        return [self.reader.clean(chunk)]

    def _batch(self, columns: dict[str, list[Any]], faults: Faults) -> Batch:
        for row in faults:
            columns["text"][row] = ""
        writers = columns["author"] if any(columns.get("author", ())) else None
        return Batch(columns["text"], columns["id"], columns.get("group"), faults, writers)

    def _faults(self, chunk: Chunk) -> Faults:
        faults = {row: Fault(chunk.lines[row], cause) for row, cause in chunk.errors.items()}
        if faults and not self.fault_count:
            first = faults[min(faults)]
            self.first_fault = f"{self.reader.unit} {first.line}: {first.problem}"
        self.fault_count += len(faults)
        return faults

    def _end(self) -> None:
        if self.reader.rows == 0 and self.reader.source != "-":
            raise self.reader.wanted.error("there are no rows to read")
        whole.report(self.reader, self.reader.notes)

    def finish(self) -> None:
        """Fails the run, once its output is complete, if any row was malformed."""
        if self.fault_count:
            raise self.reader.wanted.error(
                f"{self.fault_count:,} of {self.reader.rows:,} rows were malformed and were not "
                f"judged; the first is at {self.first_fault}"
            )
