"""The model file: a fixed preamble, a JSON header, then arrays that are memory-mapped in place.

docs/contributing.md gives the layout.
"""

import json
import math
import mmap
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import xxhash
from numpy.typing import NDArray

from whowrote.data.errors import WhowroteError
from whowrote.data.files import PathLike
from whowrote.data.signature import MAGIC

FORMAT_VERSION = 1
PREAMBLE = struct.Struct("<12sIQQ")  # Magic, version, header size, checksum of all that follows.
ALIGNMENT = 64
ARRAY_TYPES = ("|u1", "<u4", "<u8", "<i8", "<f4")

Arrays = dict[str, NDArray[Any]]


def encode(values: dict[str, Any], arrays: Arrays) -> Iterator[bytes | memoryview]:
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
    yield PREAMBLE.pack(MAGIC, FORMAT_VERSION, len(header), checksum.intdigest())
    yield header
    yield from body


def _plain(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else str(value)


def map_file(path: PathLike) -> mmap.mmap | bytes:
    try:
        with Path(path).open("rb") as stream:
            if Path(path).stat().st_size == 0:
                return b""
            flags = mmap.MAP_PRIVATE | getattr(mmap, "MAP_POPULATE", 0)
            return mmap.mmap(stream.fileno(), 0, flags, mmap.PROT_READ)
    except OSError as error:
        raise WhowroteError(f"{path}: cannot read: {error.strerror}") from None


def decode(data: mmap.mmap | bytes, place: object) -> tuple[dict[str, Any], Arrays]:
    """The values, and arrays that are views of `data`."""
    if data[: len(MAGIC)] != MAGIC or len(data) < PREAMBLE.size:
        raise WhowroteError(f"{place}: not a whowrote model; make one with `whowrote fit`")
    _, version, header_size, checksum = PREAMBLE.unpack_from(data)
    if version != FORMAT_VERSION:
        raise WhowroteError(
            f"{place}: the model has format {version}, and this release reads format "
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
    return header["values"], arrays
