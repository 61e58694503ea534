import numpy as np
from numpy.typing import NDArray

from whowrote._core import Scorer
from whowrote._core.text import Texts

def score(
    scorer: Scorer, texts: Texts, starts: NDArray[np.int64], threads: int
) -> NDArray[np.float32]: ...
def top_columns(scores: NDArray[np.float32], top: int) -> NDArray[np.int32]: ...
