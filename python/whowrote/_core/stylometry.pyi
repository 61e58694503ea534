from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from whowrote._core.text import Texts

class SampleTable(NamedTuple):
    values: NDArray[np.float32]  # Samples x features.
    starts: NDArray[np.int64]  # Each run's first sample.

class FeatureSet:
    def __init__(self, features: Sequence[tuple[int, Sequence[tuple[int, str]]]]) -> None: ...
    def count(self, texts: Texts, threads: int) -> NDArray[np.float32]: ...
    def sample(
        self, texts: Texts, runs: NDArray[np.int64], length: int, threads: int
    ) -> SampleTable: ...

def word_counts(texts: Texts) -> dict[str, int]: ...
