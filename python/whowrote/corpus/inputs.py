"""The files that a name stands for: a pattern's matches, a folder's files, a zip's members."""

import glob
import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import takewhile
from pathlib import Path, PurePosixPath

from whowrote.corpus.sources import STDIN, Archive, Source

PATTERN = re.compile(r"[*?\[]")
# What systems, Word, Spark and Meta leave in a folder.
CLUTTER_STARTS = (".", "__", "~$")
CLUTTER = {"_SUCCESS", "_metadata", "_common_metadata", "_temporary", "_delta_log", "no-data.txt"}


def matching(name: str) -> list[str]:
    """A pattern's matches in order. A name that exists is never taken for a pattern."""
    if name == STDIN or Path(name).exists():
        return [name]
    return sorted(glob.glob(name, recursive=True)) or [name]  # noqa: PTH207 (it may be absolute)


def in_folder(named: Source) -> list[Source]:
    """The files in a folder, or those that a pattern matches below its fixed part."""
    root = Path(named.path)
    if not root.exists():
        root = Path(*takewhile(lambda part: not PATTERN.search(part), root.parts))
    matches = map(Path, matching(named.path))
    files = {file for match in matches for file in (match, *match.rglob("*")) if file.is_file()}
    return _placed(named, ((str(file), file.relative_to(root).parts) for file in files))


def in_zip(named: Source, archive: Archive) -> list[Source]:
    members = [(name, PurePosixPath(name).parts) for name in archive.members]
    members = [(name, parts) for name, parts in members if parts and not _is_clutter(parts)]
    # A zipped folder of authors has that folder at its top, and it is no author.
    if len({parts[0] for _, parts in members}) == 1 and any(len(p) > 2 for _, p in members):
        members = [(name, parts[1:]) for name, parts in members]
    above = named.inside.with_suffix("").parts if named.inside else ()
    return _placed(replace(named, archive=archive), ((n, above + parts) for n, parts in members))


def _is_clutter(parts: tuple[str, ...]) -> bool:
    return any(part.startswith(CLUTTER_STARTS) or part in CLUTTER for part in parts)


def _placed(named: Source, files: Iterable[tuple[str, tuple[str, ...]]]) -> list[Source]:
    return [
        replace(named, path=path, inside=PurePosixPath(*at), author=at[0] if at[1:] else None)
        for path, at in sorted(files, key=lambda file: file[1])
        if not _is_clutter(at)
    ]
