"""Reading a folder or a zip: which of its files hold comments, and whose."""

import posixpath
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from whowrote.corpus import inputs
from whowrote.corpus.chunks import Chunk
from whowrote.corpus.columns import NoComments, Wanted
from whowrote.corpus.formats import Format, Kind, pan
from whowrote.corpus.identify import advice_for, identify_found, may_be_read
from whowrote.corpus.sources import Source

DEEPEST_ZIP = 2  # Zips of chats, zipped together.
OTHER_FILES = "file(s) that hold no comments in a known format"
ATTACHMENTS = "other file(s) of an export, such as attachments"


def read_zip(source: Source, wanted: Wanted, depth: int = 1) -> Iterator[Chunk]:
    from whowrote.corpus.containers import zips

    if depth > DEEPEST_ZIP:
        raise source.error(f"zips are read {DEEPEST_ZIP} deep at most; unpack the outer one")
    with zips.seekable(source) as stream:
        archive = zips.opened(source, stream)
        files = inputs.in_zip(source, archive)
        readable = (file for file in files if file.suffix == ".zip" or may_be_read(file))
        zips.check_size(source, (archive.members[file.path] for file in readable))
        yield from read_tree(files, wanted, depth)


def read_tree(files: list[Source], wanted: Wanted, depth: int = 0) -> Iterator[Chunk]:
    if (chosen := pan.chosen(files, wanted)) is not None:
        files = chosen
    found = [(file, identify_found(file, wanted)) for file in files]
    owned = {
        posixpath.normpath(file.location.parent / folder)
        for file, format in found
        if format
        for folder in format.own_folders(file)
    }
    kinds = {format.kind for _, format in found if format}
    for file, format in found:
        if format and format.kind is Kind.EXPORT:
            yield from format.read(file, wanted)
        elif owned and not owned.isdisjoint(map(str, file.location.parents)):
            wanted.tally.left_out[ATTACHMENTS] += 1
        elif file.suffix == ".zip":
            yield from read_zip(file, wanted, depth + 1)
        elif format is None:
            wanted.tally.left_out[OTHER_FILES] += 1
            if advice := advice_for(file):
                wanted.tally.refusals.append(f"{file.name}: {advice}")
        elif format.kind is Kind.TABLE:
            yield from _table(file, format, wanted, alone=kinds == {Kind.TABLE})
        else:
            yield from format.read(file, wanted)


def _table(file: Source, format: Format, wanted: Wanted, alone: bool) -> Iterator[Chunk]:
    """Beside documents or exports, a table that names no authors is taken to be about them."""
    required, optional = wanted.required, wanted.optional
    if not alone and "author" not in required:
        required, optional = (*required, "author"), tuple(set(optional) - {"author"})
    elif alone and file.author and "=" not in file.author and "author" in required:
        required, optional = tuple(r for r in required if r != "author"), (*optional, "author")
    chunks = format.read(file, replace(wanted, required=required, optional=optional))
    try:
        first = next(chunks, None)
        if first and not first.columns:
            raise NoComments(f"{first.where(0)}: {first.errors[0]}")
    except NoComments as problem:
        wanted.tally.formats[format.title] -= 1
        wanted.tally.left_out["table(s) without the columns that are needed"] += 1
        wanted.tally.refusals.append(str(problem))
        return
    for chunk in chain([first] if first else [], chunks):
        if "author" in wanted.roles and file.author and "=" not in file.author:
            chunk.columns.setdefault("author", [file.author] * len(chunk))
        yield chunk
