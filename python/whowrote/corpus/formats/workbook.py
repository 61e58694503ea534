"""Excel and OpenDocument workbooks."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from whowrote.corpus.chunks import Chunk
from whowrote.corpus.columns import HEADER_SEARCH_ROWS, Wanted
from whowrote.corpus.containers import sheets, zips
from whowrote.corpus.sources import Source

UNIT = "row"
ROWS_PER_CHUNK = 4096


def recognises(source: Source, head: str) -> bool:
    return False  # Only its suffix tells it from other zips.


def _rows(sheet: Any) -> Iterator[tuple[int, list[Any]]]:
    return enumerate(sheet.iter_rows(), 1) if sheet.height else iter(())


def read(source: Source, wanted: Wanted) -> Iterator[Chunk]:
    from python_calamine import CalamineWorkbook

    chosen = wanted.options.sheet
    with zips.seekable(source) as stream, source.failing("cannot read as a workbook"):
        sheets.refuse_sprawl(source, stream, chosen)
        stream.seek(0)
        book = CalamineWorkbook.from_filelike(stream)
        if chosen is not None and chosen not in book.sheet_names:
            raise wanted.error(f"no sheet {chosen!r} among {', '.join(book.sheet_names)}")
        names = [chosen] if chosen else book.sheet_names
        opened = {name: book.get_sheet_by_name(name, load_merged_cells=False) for name in names}
    tops = {
        name: [[str(c).strip() for c in row] for _, row in islice(_rows(s), HEADER_SEARCH_ROWS + 1)]
        for name, s in opened.items()
        if s.height
    }
    likely = [name for name, top in tops.items() if wanted.recognised(top[wanted.find_header(top)])]
    if len(likely) > 1:
        raise wanted.error(
            f"sheets {' and '.join(likely)} all hold comments; name one with --sheet, and the "
            "questioned texts' with --questioned-sheet"
        )
    for name in (likely or list(tops))[:1]:
        place = wanted.find_header(tops[name])
        header = tops[name][place]
        places = wanted.resolve(header)
        # A note beside the table is no row of it.
        named = [at for at, cell in enumerate(header) if cell]
        rows = (
            (number, row)
            for number, row in islice(_rows(opened[name]), place + 1, None)
            if row != header and any(str(row[at]).strip() for at in named)
        )
        while run := list(islice(rows, ROWS_PER_CHUNK)):
            columns = {role: [row[at] for _, row in run] for role, at in places.items()}
            yield Chunk(columns, [number for number, _ in run])
