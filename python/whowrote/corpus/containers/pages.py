"""A web page of any size, an element at a time. Nothing is fetched."""

from collections.abc import Iterator, Set
from itertools import chain
from typing import Any

from whowrote.corpus.containers import text
from whowrote.corpus.sources import Source


def classes(element: Any) -> list[str]:
    return str(element.get("class", "")).split()


def first(element: Any, *names: str) -> Any:
    """The first element at or below this one that has one of those classes, or None."""
    wanted = set(names)
    return next((found for found in element.iter() if not wanted.isdisjoint(classes(found))), None)


def words(element: Any) -> str:
    return "" if element is None else " ".join("".join(element.itertext()).split())


def elements(source: Source, names: Set[str]) -> Iterator[Any]:
    """Each element that has one of those classes. It is freed afterwards."""
    from lxml import etree

    parser = etree.HTMLPullParser(
        tag=("div", "section"), remove_comments=True, no_network=True, huge_tree=True
    )
    unfreed = 0
    for piece in chain(text.texts(source), [None]):
        parser.close() if piece is None else parser.feed(piece)
        if (unfreed := unfreed + len(piece or "")) > text.LONGEST_RECORD:
            raise source.error(f"a message is over the limit of {text.LONGEST_RECORD:,} characters")
        for _, element in parser.read_events():
            if not names.isdisjoint(classes(element)):
                yield element
                element.clear()
                unfreed = 0
                if (previous := element.getprevious()) is not None:
                    element.getparent().remove(previous)
