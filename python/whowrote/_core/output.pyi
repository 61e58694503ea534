from collections.abc import Callable, Sequence
from typing import Any

from numpy.typing import NDArray

class Strings:
    def __init__(self, strings: list[str]) -> None: ...

def write_rows(
    fields: Sequence[tuple[str, NDArray[Any] | None, Strings | None, int]],
    ending: str,
    missing: str,
    first: int,
    last: int,
    write: Callable[[memoryview], object],
) -> None: ...
