from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from whowrote._core import Scorer
from whowrote._core.text import Texts

_Floats: TypeAlias = NDArray[np.float32]
# The best authors, their scores and probabilities, the focus author's scores, and the summaries.
_Ranked: TypeAlias = tuple[NDArray[np.int32], _Floats, _Floats, _Floats, _Floats]

class Request:
    def __init__(
        self, top: int, focus: int, scales: _Floats | None, shortlist_probability: float, /
    ) -> None: ...

def score(scorer: Scorer, texts: Texts, starts: NDArray[np.int64], threads: int, /) -> _Floats: ...
def rank(
    scorer: Scorer, texts: Texts, starts: NDArray[np.int64], request: Request, threads: int, /
) -> _Ranked: ...
def summarise(scores: _Floats, request: Request, /) -> _Ranked: ...
