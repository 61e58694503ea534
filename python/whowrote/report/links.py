"""The report of `link`."""

from collections.abc import Sequence
from typing import Unpack

from whowrote.data.files import PathLike
from whowrote.linking import Links
from whowrote.report.page import Heading, text_hash, write_page

MOST_SHOWN, HABITS = 50, 8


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
    )
