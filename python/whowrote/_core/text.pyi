import numpy as np
from numpy.typing import NDArray

MAX_LENGTH: int

class Texts:
    """Checked NFC strings. Lengths and offsets count a CRLF as one character."""

    def __init__(self, strings: list[str]) -> None: ...
    def __len__(self) -> int: ...
    def take(self, rows: NDArray[np.int64]) -> Texts: ...
    def as_read(self) -> list[str]: ...
    def strings(self) -> list[str]:
        """With their line ends as they were given."""

    def tokens(self) -> list[list[tuple[int, int, int]]]: ...
    def folded_words(self) -> list[list[int]]:
        """Hashes of the words as the guards read them."""

    def fingerprints(self) -> NDArray[np.uint64]:
        """Equal for texts that differ only in case, punctuation or spacing."""

    def visible_lengths(self) -> NDArray[np.int64]:
        """Characters besides white space."""

    def lengths(self) -> NDArray[np.int64]: ...
