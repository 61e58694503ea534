"""Where the header of a CSV file is, and what separates its cells."""

import csv
from collections.abc import Sequence
from typing import NamedTuple

from whowrote.corpus.columns import HEADER_SEARCH_ROWS, Wanted

SEPARATORS = ",;\t|"
LONGEST_HEADER, MOST_HEADER_LINES = 20_000, 20  # By judgement.


class Header(NamedTuple):
    separator: str
    cells: list[str]
    lines: list[str]  # Its own.
    above: list[str]


def find_header(head: str, wanted: Wanted) -> Header:
    """The likeliest of the first rows."""
    most = HEADER_SEARCH_ROWS + MOST_HEADER_LINES
    lines = head.split("\n", most)[:most]
    rows, place = [], 0
    while place < min(len(lines), HEADER_SEARCH_ROWS + 1):
        rows.append(row := _row_at(lines, place, wanted))
        if len(row.cells) > 1 and wanted.recognised(row.cells) > 1:
            break
        place += len(row.lines)
    return rows[wanted.find_header([row.cells for row in rows])]


def _row_at(lines: Sequence[str], place: int, wanted: Wanted) -> Header:
    """The row that starts on a line, cut at whichever separator makes the best header of it."""
    below = [line[:LONGEST_HEADER] + "\n" for line in lines[place : place + MOST_HEADER_LINES]]

    def cut(separator: str) -> tuple[tuple[int, bool, int], Header]:
        reader = csv.reader(below, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            cells, size = next(reader), reader.line_num
        except csv.Error:
            cells, size = below[0].split(separator), 1
        cells = [cell.strip() for cell in cells]
        steady = any(line.count(separator) == len(cells) - 1 for line in below[size : size + 2])
        row = Header(separator, cells, list(lines[place : place + size]), list(lines[:place]))
        return (wanted.recognised(cells), steady, len(cells)), row

    present = [mark for mark in SEPARATORS if mark in below[0]]
    if below[0].count('"') % 2:  # The first cell may hold a line break.
        present = list(SEPARATORS)
    return max(map(cut, present or ","), key=lambda found: found[0])[1]
