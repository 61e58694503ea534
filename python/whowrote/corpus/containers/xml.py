"""XML of any size, an element at a time. No entity is resolved, and nothing is fetched."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from whowrote.corpus.containers import text
from whowrote.corpus.sources import Source

# XML forbids control characters, but exports hold whatever was pasted into a comment.
FORBIDDEN = bytes(set(range(32)) - set(b"\t\n\r"))
FORBIDDEN_REFERENCE = re.compile(rb"&#x0?(?:[0-8BCEF]|1[0-9A-F]);", re.IGNORECASE)
ROOT = re.compile(r"(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE(?:[^>\[]|\[.*?\])*+>)*+<([\w:.-]+)", re.S)


def root_name(head: str) -> str | None:
    return found[1] if (found := ROOT.match(head)) else None


def parse(source: Source, pieces: Iterable[bytes], **options: Any) -> Iterator[tuple[str, Any]]:
    """lxml's events."""
    from lxml import etree

    parser = etree.XMLPullParser(
        resolve_entities=False, load_dtd=False, no_network=True, remove_comments=True, **options
    )
    checked = False
    try:
        for piece in pieces:
            parser.feed(piece)
            for event, element in parser.read_events():
                declared = None if checked else element.getroottree().docinfo.internalDTD
                if declared is not None and declared.entities():
                    raise source.error("the XML declares entities, which are never resolved")
                checked = True
                yield event, element
        parser.close()
    except etree.XMLSyntaxError as error:
        raise source.error(f"not valid XML: {error.msg}") from None


def elements(source: Source, name: str, passing: str = "") -> Iterator[tuple[int, Any]]:
    """Each element of that name, and its line. It is freed afterwards, as are those `passing`."""
    tag, encoding = f"{{*}}{name}", None if source.encoding == "utf-8" else "utf-8"
    tags = [tag, f"{{*}}{passing or name}"]
    for _, element in parse(source, _lawful(source), tag=tags, encoding=encoding):
        if local_name(element) == name:
            yield element.sourceline, element
        elif next(element.iterancestors(tag), None) is not None:
            continue
        element.clear()
        if (previous := element.getprevious()) is not None and previous.tag == element.tag:
            element.getparent().remove(previous)


def _lawful(source: Source) -> Iterator[bytes]:
    for number, piece in enumerate(text.utf8(source)):
        if number == 0:
            piece = piece.lstrip()  # WordPress plugins print blank lines before the declaration.
        yield FORBIDDEN_REFERENCE.sub(b"", piece.translate(None, FORBIDDEN))


def local_name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def children(element: Any) -> dict[str, str]:
    """The text of each child, by its name."""
    return {local_name(child): child.text or "" for child in element}
