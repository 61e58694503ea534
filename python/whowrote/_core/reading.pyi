from collections.abc import Sequence
from enum import Enum
from typing import Any

class Stop(Enum):
    END = 0
    OPEN_QUOTE = 1
    BAD_QUOTE = 2
    JOINED_ROWS = 3
    __pybind11_native_enum__: object

class Quoting(Enum):
    NONE = 0
    DOUBTED = 1
    TRUSTED = 2
    __pybind11_native_enum__: object

class TableLayout:
    def __init__(
        self,
        separator: str,
        skips_spaces: bool,
        quoting: Quoting,
        header: bytes,
        width: int,
        places: Sequence[int],
    ) -> None: ...

class Rows:
    def __len__(self) -> int: ...
    @property
    def columns(self) -> list[list[Any]]: ...
    @property
    def lines(self) -> list[int]: ...
    @property
    def misfits(self) -> list[tuple[int, int]]: ...
    @property
    def undecoded(self) -> list[int]: ...
    @property
    def stop(self) -> Stop: ...
    @property
    def offset(self) -> int: ...
    @property
    def line(self) -> int: ...
    @property
    def doubted_end(self) -> int: ...

def split_rows(
    data: bytes, offset: int, line: int, layout: TableLayout, trust_first: bool
) -> Rows: ...
def with_line_feeds(data: bytes, keep_lone: bool) -> bytes: ...
def count_lines(data: bytes) -> int: ...
