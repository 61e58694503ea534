"""Zips, read in place and within limits. Nothing is unpacked to disk."""

import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import IO
from zipfile import ZipFile, ZipInfo

from whowrote.corpus.sources import Archive, Source

# By judgement. Chats pack 3 to 30 times, and a zip bomb about 1,000 times or more.
MOST_MEMBERS = 1_000_000
ANY_RATIO_BELOW, HIGHEST_RATIO = 256_000_000, 200
LARGEST_IN_MEMORY = 1_000_000_000


@contextmanager
def seekable(source: Source) -> Iterator[IO[bytes]]:
    """For formats that keep their index at the end. Only a plain file is not copied to memory."""
    with source.open() as stream:
        if isinstance(stream, io.FileIO) and stream.seekable():
            yield stream
            return
    copy = io.BytesIO()
    for piece in source.pieces():
        if copy.write(piece) and copy.tell() > LARGEST_IN_MEMORY:
            raise source.error(f"over the limit of {LARGEST_IN_MEMORY:,} bytes; unpack it first")
    copy.seek(0)
    yield copy


def opened(source: Source, stream: IO[bytes], kind: str = "a zip") -> Archive:
    with source.failing(f"cannot read as {kind}"):
        try:
            file = ZipFile(stream, metadata_encoding="utf-8")  # macOS does not mark it.
        except UnicodeDecodeError:
            file = ZipFile(stream)
    if len(file.filelist) > MOST_MEMBERS:
        raise source.error(f"it holds more than the limit of {MOST_MEMBERS:,} files")
    members = {m.filename.replace("\\", "/").lstrip("/"): m for m in file.filelist}
    return Archive(source.name, file, {n: m for n, m in members.items() if n[-1:] not in "/"})


def check_size(source: Source, members: Iterable[ZipInfo]) -> None:
    """Refuses members that unpack to too much. zipfile holds each to the size that it declares."""
    listed = list(members)
    unpacked = sum(member.file_size for member in listed)
    # Members can be made to overlap, so their own packed sizes may add up to more than the file.
    reach = max((member.header_offset + member.compress_size for member in listed), default=0)
    packed = min(reach, sum(member.compress_size for member in listed))
    if unpacked > max(ANY_RATIO_BELOW, HIGHEST_RATIO * packed):
        raise source.error(
            f"it would unpack to {unpacked:,} bytes, over the limit of {HIGHEST_RATIO} times its "
            "size; if it is sound, unpack it first"
        )
    if any(member.flag_bits & 1 for member in listed):
        raise source.error("it is locked with a password; unpack it first")
