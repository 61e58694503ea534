"""How a model file starts, so that readers of text can tell one."""

from pathlib import Path

from whowrote.data.files import PathLike

MAGIC = b"\x89whowrote\r\n\x1a"


def is_model(path: PathLike) -> bool:
    if not Path(path).is_file():
        return False
    try:
        with Path(path).open("rb") as stream:
            return stream.read(len(MAGIC)) == MAGIC or Path(path).suffix == ".whowrote"
    except OSError:
        return False
