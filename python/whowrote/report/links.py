"""The report of `link`."""

from collections.abc import Sequence
from itertools import chain
from typing import Unpack

from whowrote.data.files import PathLike
from whowrote.linking import Links
from whowrote.report.page import Heading, text_hash, write_page
from whowrote.report.pictures import StyleMap, style_map

MOST_SHOWN, HABITS = 50, 8
MOST_PICTURED = 60  # A judgement: a dendrogram that fits a page.


def write_links(
    path: PathLike, links: Links, *, summary: Sequence[str] = (), **heading: Unpack[Heading]
) -> None:
    """Report on these pairs, such as `whowrote.link(texts, accounts).queue()`."""
    search = links.search
    columns = (links.first, links.second, links.scores, links.expected, links.shared_threads)
    pairs = [
        (*row, search.shared_habits(row[0], row[1], HABITS))
        for row in zip(*(column[:MOST_SHOWN].tolist() for column in columns), strict=True)
    ]
    digest = text_hash(search.texts())
    write_page(
        path,
        "links.html",
        heading,
        links=links,
        pairs=pairs,
        summary=summary,
        most=MOST_SHOWN,
        digest=digest,
        pictured=_pictured(links),
    )


def _pictured(links: Links) -> StyleMap | None:
    """The accounts of the best pairs, coloured by group, among a spread of the others."""
    groups = {name: number for number, group in enumerate(links.groups) for name in group}
    best = zip(
        *(end[: MOST_PICTURED // 3].tolist() for end in (links.first, links.second)), strict=True
    )
    names = list(dict.fromkeys(chain(*best)))
    others, room = (
        [n for n in links.search.names.tolist() if n not in groups],
        MOST_PICTURED - len(names),
    )
    names += others[:: max(len(others) // room, 1)][:room]
    rows = [(text, name) for name in names for text in links.search.texts_of(name)]
    if len({name for _, name in rows}) < 2:
        return None
    return style_map([t for t, _ in rows], [n for _, n in rows], kinds=groups, keep_quotes=True)
