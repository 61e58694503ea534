"""How far a workbook's sheets reach, found before they are laid out in memory cell by cell."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, Any

from whowrote.corpus.containers import xml, zips
from whowrote.corpus.sources import Archive, Source

# By judgement: calamine takes 32 bytes for every cell up to the last, so this is 160 MB.
ANY_SHAPE_BELOW, MOST_EMPTY_PER_FILLED = 5_000_000, 50
FILLED_CELL = re.compile(
    rb"""<(?:\w+:)?c\s(?:[^<>]*?\s)?r=["']([A-Z]{1,3})(\d{1,9})[^<>]*(?<!/)>"""
)


@dataclass
class Reach:
    rows: int = 0
    columns: int = 0
    filled: int = 0


def refuse_sprawl(source: Source, stream: IO[bytes], only: str | None) -> None:
    if stream.read(2) != b"PK":  # The old binary format has 256 columns and 65,536 rows at most.
        return
    archive = zips.opened(source, stream, "a workbook")
    zips.check_size(source, archive.members.values())
    measure = _open_document if "content.xml" in archive.members else _excel
    for name, reach in measure(archive):
        most = max(ANY_SHAPE_BELOW, MOST_EMPTY_PER_FILLED * reach.filled)
        if only in (None, name) and reach.rows * reach.columns > most:
            raise source.error(
                f"sheet {name!r} reaches row {reach.rows:,} and column {_letters(reach.columns)} "
                f"but has only {reach.filled:,} filled cells; delete the stray ones far from the "
                "table, or name another sheet with --sheet"
            )


def _letters(column: int) -> str:
    return _letters((column - 1) // 26) + chr(ord("A") + (column - 1) % 26) if column else ""


def _number(letters: bytes) -> int:
    return _number(letters[:-1]) * 26 + letters[-1] - ord("A") + 1 if letters else 0


def _attributes(element: Any) -> dict[str, str]:
    return {name.rpartition("}")[2]: value for name, value in element.items()}


def _excel(archive: Archive) -> Iterator[tuple[str, Reach]]:
    def listed(path: str, name: str) -> list[dict[str, str]]:
        found = xml.elements(Source(path, archive=archive), name) if path in archive.members else ()
        return [_attributes(element) for _, element in found]

    targets = {r["Id"]: r["Target"] for r in listed("xl/_rels/workbook.xml.rels", "Relationship")}
    for sheet in listed("xl/workbook.xml", "sheet"):
        path = posixpath.normpath(posixpath.join("xl", targets[sheet["id"]])).lstrip("/")
        reach, rest = Reach(), b""
        for piece in Source(path, archive=archive).pieces() if path in archive.members else ():
            whole, mark, rest = (rest[-1000:] + piece).rpartition(b">")
            if cells := FILLED_CELL.findall(whole + mark):
                letters, rows = map(set, zip(*cells, strict=True))
                reach.columns = max(reach.columns, *map(_number, letters))
                reach.rows = max(reach.rows, *map(int, rows))
                reach.filled += len(cells)
        yield sheet["name"], reach


def _open_document(archive: Archive) -> Iterator[tuple[str, Reach]]:
    content = Source("content.xml", archive=archive)
    reach, row = Reach(), 0
    for _, element in xml.parse(content, content.pieces(), tag=["{*}table", "{*}table-row"]):
        if xml.local_name(element) == "table":
            yield _attributes(element).get("name", ""), reach
            reach, row = Reach(), 0
            continue
        row, column = row + int(_attributes(element).get("number-rows-repeated", 1)), 0
        for cell in map(_attributes, element):
            column += int(cell.get("number-columns-repeated", 1))
            if "value-type" in cell:
                reach = Reach(row, max(reach.columns, column), reach.filled + 1)
        element.clear()
