"""Keeping a run's results off its inputs."""

import os
import stat
from collections.abc import Iterable
from pathlib import Path

from whowrote.corpus.inputs import matching
from whowrote.corpus.sources import STDIN
from whowrote.data.errors import WhowroteError
from whowrote.data.files import PathLike, descriptor_named


def _identity(file: Path | int) -> object:
    """Equal for all names of one regular file, made yet or not. None for a terminal or pipe."""
    try:
        found = os.stat(file)  # noqa: PTH116 (it may be a descriptor)
    except OSError:
        return None if isinstance(file, int) else os.path.realpath(file)
    return (found.st_dev, found.st_ino) if stat.S_ISREG(found.st_mode) else None


def check_destinations(sources: Iterable[PathLike | None], *destinations: PathLike | None) -> None:
    """Refuses, before any work, to write over or among the inputs, or into a missing folder."""
    names = [os.fspath(source) for source in sources if source]
    if names.count(STDIN) > 1:
        raise WhowroteError("only one input can be standard input")
    paths = [Path(match) for name in names if name != STDIN for match in matching(name)]
    taken = {_identity(0) if STDIN in names else None, *map(_identity, paths)} - {None}
    if _identity(1) in taken:
        raise WhowroteError("standard output is also an input; send it to another file")
    folders = [path for path in paths if path.is_dir()]
    for path in map(Path, filter(None, destinations)):
        if str(path) == STDIN:
            continue
        real = Path(os.path.realpath(path))
        if _identity(path) in taken:
            raise WhowroteError(f"{path}: that file is already in use here; choose another name")
        for folder in folders:
            if _is_among(path, real, folder):
                raise WhowroteError(f"{path}: that is inside the input {folder}; write elsewhere")
        if descriptor_named(path) is None:
            if not real.parent.is_dir():
                raise WhowroteError(f"{path}: cannot write: no such folder")
            taken |= {_identity(path)} - {None}


def _is_among(path: Path, real: Path, folder: Path) -> bool:
    if folder.resolve() in (*real.parents, *(path.parent.resolve() / path.name).parents):
        return True
    # The folder may hold a link to it.
    return path.is_file() and _identity(path) in map(_identity, folder.rglob("*"))
