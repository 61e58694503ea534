from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

_Floats: TypeAlias = NDArray[np.float32]
# With the fields of `Summary`, in cpp/evidence/scale.hpp.
_Summaries: TypeAlias = NDArray[np.void]

SHARPNESS_TERMS: list[str]
PRESENCE_TERMS: list[str]
RATIO_TERMS: list[str]

class Scale:
    def __init__(
        self,
        span: Sequence[float],
        sharpness: Sequence[float],
        spread_floor: float,
        spread_power: float,
        presence: Sequence[float],
        presence_limit: float,
        ratio: Sequence[float],
        ratio_bounds: Sequence[float],
    ) -> None: ...
    def amounts(self, lengths: NDArray[np.int64]) -> _Floats: ...
    def summarise(self, scores: _Floats, lengths: NDArray[np.int64]) -> _Summaries: ...
    def strengths(self, summaries: _Summaries) -> _Floats: ...
    def log10_ratios(self, summaries: _Summaries, scores: _Floats) -> _Floats: ...

def sharpness_terms(amounts: _Floats) -> _Floats: ...
def presence_terms(summaries: _Summaries) -> _Floats: ...
def ratio_terms(summaries: _Summaries, scores: _Floats) -> _Floats: ...
def expectations(scores: _Floats, sharpness: _Floats) -> NDArray[np.void]: ...
def probabilities(scores: _Floats, sharpness: _Floats) -> NDArray[np.float64]: ...
