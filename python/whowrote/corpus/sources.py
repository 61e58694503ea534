"""One file to read: on disk, inside a zip, or arriving through a pipe."""

import io
import os
import posixpath
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from importlib import import_module
from pathlib import Path, PurePosixPath
from typing import IO, TYPE_CHECKING, Any, TypeVar, cast

from whowrote.data.errors import WhowroteError

if TYPE_CHECKING:
    from zipfile import ZipFile, ZipInfo

T = TypeVar("T")
STDIN = "-"
ZSTD = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma", ".zst": ZSTD}
READ_SIZE = 1 << 18


@dataclass(frozen=True)
class Archive:
    name: str
    file: "ZipFile"
    members: dict[str, "ZipInfo"]


@dataclass(frozen=True)
class Source:
    path: str  # On disk, or in the archive.
    encoding: str = "utf-8"
    archive: Archive | None = None
    inside: PurePosixPath | None = None  # Its path below the folder or zip where it was found.
    author: str | None = None  # Whose it is by its place in a folder.
    loaded: dict[str, Any] = field(default_factory=dict)  # Shared by the files of one input.
    peeked: list[bytes] = field(default_factory=list)  # Taken from a pipe, and not yet read.
    pipe: list[IO[bytes]] = field(default_factory=list)  # Once it is open, it stays so.

    @property
    def name(self) -> str:
        if self.archive:
            return f"{self.archive.name}/{self.path}"
        return "standard input" if self.path == STDIN else self.path

    @property
    def location(self) -> PurePosixPath:
        """Its whole path, less any suffix of compression."""
        path = PurePosixPath(self.path if self.archive else Path(self.path).absolute().as_posix())
        return path.with_suffix("") if path.suffix.lower() in COMPRESSIONS else path

    @property
    def suffix(self) -> str:
        return self.location.suffix.lower()

    @property
    def is_live(self) -> bool:
        """Whether it can be read only once, and may keep a reader waiting."""
        return self.path == STDIN or not (self.archive or Path(self.path).is_file())

    def error(self, problem: str) -> WhowroteError:
        return WhowroteError(f"{self.name}: {problem}")

    def near(self, relative: str) -> "Source | None":
        """Another file of the same export, such as "../users.json", if it is there."""
        if self.archive:
            path = posixpath.normpath(posixpath.join(posixpath.dirname(self.path), relative))
            return replace(self, path=path) if path in self.archive.members else None
        path = os.path.normpath(Path(self.path).parent / relative)
        return replace(self, path=path) if not self.is_live and Path(path).is_file() else None

    def load_near(self, relative: str, load: Callable[["Source"], T]) -> T | None:
        """What `load` makes of that other file, worked out once."""
        other = self.near(relative)
        if other and other.name not in self.loaded:
            with other.failing("not shaped as that file of an export is"):
                self.loaded[other.name] = load(other)
        return cast(T, self.loaded[other.name]) if other else None

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """Its bytes, unpacked."""
        with ExitStack() as stack:
            with self.failing("cannot read"):
                stream = self._open(stack)
            yield stream

    def _open(self, stack: ExitStack) -> IO[bytes]:
        stream: IO[bytes]
        if self.archive:
            stream = stack.enter_context(self.archive.file.open(self.archive.members[self.path]))
        elif self.path == STDIN:
            stream = stack.enter_context(io.FileIO(0, closefd=False))
        else:
            stream = stack.enter_context(io.FileIO(self.path))
        if library := COMPRESSIONS.get(PurePosixPath(self.path).suffix.lower()):
            module, options = import_module(library), {}
            if library == ZSTD:  # Reddit's dumps are written with the largest window.
                options = {"options": {module.DecompressionParameter.window_log_max: 31}}
            stream = stack.enter_context(module.open(stream, **options))
        return stream

    @contextmanager
    def failing(self, doing: str) -> Iterator[None]:
        """Names this file in whatever a library raises: on damaged input that can be anything."""
        try:
            yield
        except (WhowroteError, MemoryError):
            raise
        except Exception as error:
            cause = getattr(error, "strerror", None) or str(error) or type(error).__name__
            raise self.error(f"{doing}: {cause[:200]}") from None

    def pieces(self, peek: bool = False) -> Iterator[bytes]:
        """Its bytes as they arrive. What is read of a pipe with `peek` can be read again."""
        if not self.is_live:
            with self.open() as stream, self.failing("cannot read"):
                yield from iter(lambda: stream.read(READ_SIZE), b"")
            return
        with ExitStack() as stack, self.failing("cannot read"):
            if not self.pipe:
                self.pipe.append(self._open(ExitStack()))
            if not peek:
                stack.enter_context(self.pipe[0])
            yield from list(self.peeked)
            # A terminal would wait for a second end of input.
            while self.peeked[-1:] != [b""] and (piece := self.pipe[0].read(READ_SIZE)):
                if peek:
                    self.peeked.append(piece)
                yield piece
            self.peeked.append(b"")
