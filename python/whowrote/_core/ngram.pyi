from typing import Any

import numpy as np
from numpy.typing import NDArray

from whowrote._core import Scorer
from whowrote._core.ngram_training import Evidence
from whowrote._core.text import Texts

MAX_AUTHORS: int

class NgramScorer(Scorer):
    def __init__(
        self, arrays: dict[str, NDArray[Any]], unit: float, topic_blind: bool, counts_once: bool
    ) -> None: ...
    def weights(self, keys: NDArray[np.uint64], author: int) -> NDArray[np.float32]: ...

def build(
    evidence: Evidence, network: NDArray[np.float32], threads: int
) -> tuple[float, dict[str, NDArray[Any]]]: ...
def occurrences(
    texts: Texts, common_tokens: NDArray[np.uint32], topic_blind: bool
) -> dict[str, Any]: ...
def piece_factors(sizes: NDArray[np.int64]) -> NDArray[np.float32]: ...
