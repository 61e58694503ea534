"""The one reader: any sources, as chunks of clean rows."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from whowrote.corpus import inputs
from whowrote.corpus.chunks import Chunk
from whowrote.corpus.cleaning import clean
from whowrote.corpus.columns import Wanted
from whowrote.corpus.identify import identify_named
from whowrote.corpus.options import ReadOptions
from whowrote.corpus.sources import STDIN, Source
from whowrote.data.errors import WhowroteError
from whowrote.data.files import PathLike
from whowrote.data.signature import is_model

Sources = PathLike | Iterable[PathLike]


def _names(sources: Sources) -> list[str]:
    try:
        several = [sources] if isinstance(sources, str | bytes | os.PathLike) else sources
        names = [os.fsdecode(source) for source in several]
    except TypeError:
        names = []
    if not names or not all(names) or hasattr(sources, "read") or hasattr(sources, "columns"):
        raise WhowroteError("give the name of a file or folder, or a list of them")
    # As a shell would. A name such as "~ Sam.txt" is left alone.
    return [str(Path(name).expanduser()) if name.startswith("~/") else name for name in names]


class Reader:
    """Iterating gives one row for each row of a table, or message of an export, in order.

    Every chunk has "text" and "id" columns; labels are text, and missing ones None.
    """

    def __init__(
        self,
        sources: Sources,
        options: ReadOptions,
        required: tuple[str, ...] = ("text",),
        optional: tuple[str, ...] = ("id",),
        group_column: str | None = None,
        questioned: bool = True,
    ) -> None:
        self.names = _names(sources)
        place = Source(self.names[0]).name
        if len(self.names) > 1:
            place += f" and {len(self.names) - 1:,} more"
        self.wanted = Wanted(place, options, required, optional, group_column, questioned)
        self.numbered = True  # Whether a row's number stands in for an id.
        self.rows = 0

    def check_present(self) -> None:
        for name in self.names:
            if name != STDIN and not os.path.exists(inputs.matching(name)[0]):  # noqa: PTH110
                raise WhowroteError(f"{name}: no such file or folder")

    def __iter__(self) -> Iterator[Chunk]:
        self.check_present()
        for name in self.names:
            for chunk in self._chunks(Source(name, self.wanted.options.encoding)):
                if len(chunk):
                    yield self.finished(chunk)

    def _chunks(self, source: Source) -> Iterator[Chunk]:
        path = Path(source.path)
        is_tree = source.path != STDIN and (path.is_dir() or not path.exists())
        if is_tree or source.suffix == ".zip":
            from whowrote.corpus import trees

            if is_tree:
                return trees.read_tree(inputs.in_folder(source), self.wanted)
            return trees.read_zip(source, self.wanted)
        if source.path != STDIN and is_model(path):
            raise source.error("this is a saved model; give the texts here")
        return identify_named(source, self.wanted).read(source, self.wanted)

    def finished(self, chunk: Chunk) -> Chunk:
        clean(chunk, self.wanted)
        numbers = range(self.rows + 1, self.rows + len(chunk) + 1)
        self.rows += len(chunk)
        if "id" not in chunk.columns:
            chunk.columns["id"] = list(numbers) if self.numbered else [None] * len(chunk)
        return chunk

    def nothing_read(self) -> WhowroteError:
        if refusals := self.wanted.tally.refusals:
            return WhowroteError(f"{refusals[0]}; nothing in {self.wanted.place} could be read")
        notes = self.wanted.tally.notes()
        return self.wanted.error("; ".join(["there are no rows to read", *notes]))
