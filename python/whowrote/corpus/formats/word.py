"""Word documents: the body as it stands, with tracked changes accepted."""

from collections.abc import Iterator
from typing import Any

from whowrote.corpus.chunks import Chunk
from whowrote.corpus.columns import Wanted
from whowrote.corpus.containers import xml, zips
from whowrote.corpus.formats.plain import document
from whowrote.corpus.sources import Archive, Source

UNIT = "file"
CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Deleted and moved text, a text box's second copy, a guide to pronunciation, and tab stops.
NOT_SHOWN = {"del", "moveFrom", "Fallback", "rt", "tabs"}
OFF = ("0", "false", "off")


def recognises(source: Source, head: str) -> bool:
    return False  # Only its suffix tells it from other zips.


def read(source: Source, wanted: Wanted) -> Iterator[Chunk]:
    with zips.seekable(source) as stream:
        archive = zips.opened(source, stream, "a Word document")
        zips.check_size(source, archive.members.values())
        body = _part(archive, "word/document.xml") or _part(archive, "word/document2.xml")
        if body is None:
            raise source.error("cannot read as a Word document: it has no body")
        # Its creator is whoever installed Word or made the template, so it names no author.
        facts = _part(archive, "docProps/core.xml")
        dates = [made.text for _, made in xml.elements(facts, "created")] if facts else []
        yield document(_text(body), source, wanted, next(iter(dates), None))


def _part(archive: Archive, path: str) -> Source | None:
    return Source(path, archive=archive) if path in archive.members else None


def _text(body: Source) -> Iterator[str]:
    unshown = 0
    for event, element in xml.parse(body, body.pieces(), events=("start", "end")):
        name = xml.local_name(element)
        if name in NOT_SHOWN:
            unshown += 1 if event == "start" else -1
        elif event == "start" or unshown:
            continue
        elif name == "t" or name in CHARACTERS:
            if not _is_hidden(element.getparent()):
                yield CHARACTERS.get(name) or element.text or ""
        elif name == "p":
            # A paragraph whose mark is deleted runs on into the next.
            yield "\n" if element.find("{*}pPr/{*}rPr/{*}del") is None else ""
            element.clear()


def _is_hidden(run: Any) -> bool:
    mark = run.find("{*}rPr/{*}vanish")
    return mark is not None and not any(value in OFF for value in mark.values())
