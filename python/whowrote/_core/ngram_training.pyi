from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from whowrote._core.text import Texts

FEATURE_INPUTS: int
USE_INPUTS: int
UNITS: int
LEVELS: int

class Index(NamedTuple):
    keys: NDArray[np.uint64]
    levels: NDArray[np.uint8]
    common_tokens: NDArray[np.uint32]

class NetworkInputs(NamedTuple):
    """cpp/models/ngram/inputs.hpp names the columns of `features` and `uses`."""

    features: NDArray[np.float32]
    factors: NDArray[np.float32]
    is_dense: NDArray[np.bool_]
    uses: NDArray[np.float32]
    svm_weights: NDArray[np.float32]
    # For each use, places in the lists asked for.
    use_features: NDArray[np.int64]
    use_authors: NDArray[np.int64]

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
        keeps_rare: bool | None = None,
        league_size: int | None = None,
    ) -> None: ...
    @property
    def keeps_rare(self) -> bool: ...
    @property
    def league_size(self) -> int: ...
    def index(self) -> Index: ...
    def exposures(self) -> NDArray[np.float32]: ...
    def network_inputs(
        self, features: NDArray[np.int64], authors: NDArray[np.int64]
    ) -> NetworkInputs: ...
    def float_weights(
        self, network: NDArray[np.float32], features: NDArray[np.int64]
    ) -> NDArray[np.float32]: ...

def solve_svms(
    starts: NDArray[np.int64],
    features: NDArray[np.uint32],
    scales: NDArray[np.float32],
    classes: NDArray[np.int32],
    class_count: int,
    cost: float,
    epochs: int,
) -> NDArray[np.float32]: ...
