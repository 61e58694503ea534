"""The questioned texts of a run, in batches."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from whowrote.corpus import folders, whole
from whowrote.corpus.options import ReadOptions
from whowrote.corpus.reader import Reader
from whowrote.data.batching import batches
from whowrote.data.errors import WhowroteError
from whowrote.output.findings import Fault, Faults

CHUNKS_PER_BATCH = 6


@dataclass(frozen=True)
class Batch:
    texts: list[str]
    ids: list[Any]
    groups: list[Any] | None
    faults: Faults


class Questions:
    def __init__(
        self,
        source: str | None,
        text: str | None,
        reading: ReadOptions,
        group_by: str | None = None,
    ) -> None:
        if (source is None) == (text is None):
            raise WhowroteError("give either QUESTIONED (a file, a folder or -) or --text")
        required = ("text", "group") if group_by else ("text",)
        self.reader = Reader(source or "--text", reading, required, group_column=group_by)
        if source not in (None, "-") and not Path(self.reader.source).exists():
            raise self.reader.wanted.error("no such file or folder")
        self.text, self.group_by = text, group_by
        self.fault_count, self.first_fault = 0, ""

    def whole(self) -> Batch:
        """Every row at once, as pooling needs. A malformed row is an error."""
        if self.text is not None:
            chunk = folders.chunk_of({"text": [self.text], "id": ["text"]}, self.reader.wanted)
            columns = self.reader.clean(chunk).columns
            notes = self.reader.notes
        else:
            rows, notes = whole.collect(self.reader, "group" if self.group_by else None)
            columns = rows.columns
        whole.report(self.reader, notes)
        return Batch(columns["text"], columns["id"], columns.get("group"), {})

    def as_they_arrive(self) -> Iterator[Batch]:
        if self.text is not None or self.group_by:
            yield self.whole()
            return
        for chunks in batches(iter(self.reader), CHUNKS_PER_BATCH):
            chunk = whole.join(chunks)
            faults = {row: Fault(chunk.lines[row], cause) for row, cause in chunk.errors.items()}
            if faults and not self.fault_count:
                first = faults[min(faults)]
                self.first_fault = f"{self.reader.unit} {first.line}: {first.problem}"
            self.fault_count += len(faults)
            texts = chunk.columns["text"]
            for row in faults:
                texts[row] = ""
            yield Batch(texts, chunk.columns["id"], None, faults)
        if self.reader.rows == 0 and self.reader.source != "-":
            raise self.reader.wanted.error("there are no rows to read")
        whole.report(self.reader, self.reader.notes)

    def finish(self) -> None:
        """Fails the run, once its output is complete, if any row was malformed."""
        if self.fault_count:
            raise self.reader.wanted.error(
                f"{self.fault_count:,} of {self.reader.rows:,} rows were malformed and have error "
                f"rows; the first is at {self.first_fault}"
            )
