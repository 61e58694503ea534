from typing import Any

import numpy as np
from numpy.typing import NDArray

from whowrote._core.text import Texts

WIDTH: int
SLOT_BITS: int
BAND_BITS: int

def token_symbols(words: Texts) -> NDArray[np.uint32]: ...
def bare_words(texts: Texts) -> list[str]:
    """Each text as plain small letters and spaces."""

def without_shared_edges(texts: Texts, others: Texts) -> dict[str, Any]:
    """The fields of `Prepared`: without the starts and ends of lines that `others` has too."""

class Vocabulary:
    """Body i is the texts from starts[i] up to starts[i + 1]."""

    def __init__(self, keys: NDArray[np.uint32], common_tokens: NDArray[np.uint32]) -> None: ...
    def bags(
        self, texts: Texts, starts: NDArray[np.int64]
    ) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """The rows of every body end to end, and where each body's start."""

    def census(
        self, texts: Texts, starts: NDArray[np.int64]
    ) -> tuple[NDArray[np.uint32], NDArray[np.uint32]]:
        """The key of each distinct n-gram, and how many bodies hold it."""

    def overlaps(
        self, texts: Texts, starts: NDArray[np.int64], bands: NDArray[np.uint8]
    ) -> NDArray[np.uint32]:
        """Of four bodies, as cpp/style/census.hpp describes."""

class Encoder:
    def __init__(self, vocabulary: Vocabulary, rows: NDArray[np.int8]) -> None: ...
    def embed(
        self, texts: Texts, starts: NDArray[np.int64], threads: int
    ) -> NDArray[np.float32]: ...
