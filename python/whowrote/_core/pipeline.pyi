from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from whowrote._core import Scorer
from whowrote._core.calibration import Scale
from whowrote._core.text import Texts

class Limits:
    def __init__(self, amount: float, shortlist_gap: float, threshold: float) -> None: ...

class Standard:
    def __init__(self, scale: Scale, bands: Sequence[Limits]) -> None: ...

class Request:
    def __init__(
        self,
        top: int,
        suspects: Sequence[int] | None,
        focus: int | None,
        stranger_prior: float,
        shortlist_probability: float,
        caution: float,
        thorough: bool,
        single: Standard | None,
        pooled: Standard | None,
    ) -> None: ...

class Pipeline:
    def __init__(
        self,
        scorer: Scorer,
        arrays: dict[str, NDArray[Any]],
        familiarity: float,
        keep_quotes: bool,
        orders_raw_text: bool,
    ) -> None: ...
    def examine(
        self,
        texts: Texts,
        starts: NDArray[np.int64],
        request: Request,
        every_score: bool,
        threads: int,
    ) -> dict[str, NDArray[Any]]: ...
    def has_habit(self, author: int, habit: int) -> bool: ...
    def account(self, texts: Texts, author: int) -> dict[str, Any]: ...
