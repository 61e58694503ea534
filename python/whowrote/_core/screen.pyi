import numpy as np
from numpy.typing import NDArray

from whowrote._core.text import Texts

ENOUGH_WORDS: int

def build(known: Texts, /) -> tuple[NDArray[np.uint64], NDArray[np.uint32], float]: ...
def examine(
    spellings: NDArray[np.uint64], passages: NDArray[np.uint32], texts: Texts, threads: int, /
) -> NDArray[np.int32]: ...
def probe(texts: Texts, /) -> tuple[NDArray[np.uint64], NDArray[np.int64]]: ...
