"""The model file: a fixed preamble, a JSON header, then arrays that are used in place.

docs/contributing.md gives the layout.
"""

import json
import math
import mmap
import os
import struct
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import xxhash
from numpy.typing import NDArray

from whowrote.data.errors import WhowroteError
from whowrote.data.files import PathLike
from whowrote.data.signature import MAGIC

FORMAT_VERSION = 2
PREAMBLE = struct.Struct("<12sIQQ")  # Magic, version, header size, checksum of all that follows.
ALIGNMENT = 64
ARRAY_TYPES = ("|u1", "<u4", "<u8", "<i8", "<f4")

Arrays = dict[str, NDArray[Any]]


def encode(
    values: dict[str, Any], arrays: Arrays, version: int = FORMAT_VERSION
) -> Iterator[bytes | memoryview]:
    """The file, in parts."""
    body: list[bytes | memoryview] = []
    layout, offset = {}, 0
    for name, array in arrays.items():
        layout[name] = {"type": array.dtype.str, "shape": array.shape, "offset": offset}
        body += [array.reshape(-1).view(np.uint8).data, bytes(-array.nbytes % ALIGNMENT)]
        offset += array.nbytes + len(body[-1])
    header = json.dumps({"values": values, "arrays": layout}, default=_plain).encode()
    header += b" " * (-(PREAMBLE.size + len(header)) % ALIGNMENT)
    checksum = xxhash.xxh3_64(header)
    for part in body:
        checksum.update(part)
    yield PREAMBLE.pack(MAGIC, version, len(header), checksum.intdigest())
    yield header
    yield from body


def _plain(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else str(value)


def private_memory(size: int) -> mmap.mmap:
    """It starts on a page, so the arrays keep their alignment, and a forked process shares it."""
    memory = mmap.mmap(-1, size, access=mmap.ACCESS_COPY)
    if sys.platform == "linux":
        with suppress(OSError):  # A kernel may have no huge pages.
            memory.madvise(mmap.MADV_HUGEPAGE)
    return memory


def read_file(path: PathLike) -> mmap.mmap | bytes:
    """A copy, since a mapping of the file would change if it were written over."""
    try:
        with Path(path).open("rb") as stream:
            if (size := os.fstat(stream.fileno()).st_size) == 0:
                return b""
            memory = private_memory(size)
            stream.readinto(memory)
            return memory
    except OSError as error:
        raise WhowroteError(f"{path}: cannot read: {error.strerror}") from None


def decode(data: mmap.mmap | bytes, place: object) -> tuple[int, dict[str, Any], Arrays]:
    """The format, the values, and arrays that are views of `data`."""
    if data[: len(MAGIC)] != MAGIC or len(data) < PREAMBLE.size:
        raise WhowroteError(f"{place}: not a whowrote model; make one with `whowrote fit`")
    _, version, header_size, checksum = PREAMBLE.unpack_from(data)
    if not 1 <= version <= FORMAT_VERSION:
        raise WhowroteError(
            f"{place}: the model has format {version}, and this release reads formats up to "
            f"{FORMAT_VERSION}; upgrade whowrote to open a newer model"
        )
    if xxhash.xxh3_64_intdigest(memoryview(data)[PREAMBLE.size :]) != checksum:
        raise WhowroteError(
            f"{place}: the model is truncated or altered (its checksum does not match); "
            "copy it again, or fit it again"
        )
    start = PREAMBLE.size + header_size
    header = json.loads(data[PREAMBLE.size : start])
    arrays = {}
    for name, entry in header["arrays"].items():
        offset = start + entry["offset"]
        if entry["type"] not in ARRAY_TYPES or offset % ALIGNMENT:
            raise ValueError(f"array {name} is malformed")
        flat = np.frombuffer(data, entry["type"], math.prod(entry["shape"]), offset)
        arrays[name] = flat.reshape(entry["shape"])
    return version, header["values"], arrays
