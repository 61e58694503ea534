from typing import Any

import numpy as np
from numpy.typing import NDArray

from whowrote._core.text import Texts

FEATURE_INPUTS: int
USE_INPUTS: int
UNITS: int
LEVELS: int

class Evidence:
    def __init__(
        self,
        texts: Texts,
        authors: NDArray[np.int32],
        author_count: int,
        topics: NDArray[np.int32],
        topic_blind: bool,
        seed: int,
        threads: int,
        /,
    ) -> None: ...
    def index(self) -> dict[str, NDArray[Any]]: ...
    def exposures(self) -> NDArray[np.float32]: ...
    def network_inputs(
        self, features: NDArray[np.int64], authors: NDArray[np.int64], /
    ) -> tuple[NDArray[np.float32], NDArray[np.int64], NDArray[np.float32]]: ...
    def float_weights(
        self, network: NDArray[np.float32], features: NDArray[np.int64], /
    ) -> NDArray[np.float32]: ...

def solve_svms(
    starts: NDArray[np.int64],
    features: NDArray[np.uint32],
    scales: NDArray[np.float32],
    classes: NDArray[np.int32],
    class_count: int,
    cost: float,
    epochs: int,
    /,
) -> NDArray[np.float32]: ...
