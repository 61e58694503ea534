from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from whowrote._core import Scorer
from whowrote._core.stylometry import FeatureSet

TILE_WIDTH: int

class OneClassSvms(NamedTuple):
    alphas: NDArray[np.float64]  # One a sample.
    biases: NDArray[np.float64]  # One an author.
    decisions: NDArray[np.float64]  # dlib's own, for probes x authors, flat.

class SampleScorer(Scorer):
    def score_samples(
        self, samples: NDArray[np.float32], starts: NDArray[np.int64], threads: int
    ) -> NDArray[np.float32]: ...

class OneClassScorer(SampleScorer):
    def __init__(
        self,
        features: FeatureSet,
        arrays: dict[str, NDArray[Any]],
        sample_length: int,
        components: int,
        gamma: float,
        vote: bool,
    ) -> None: ...

class PairwiseScorer(SampleScorer):
    def __init__(
        self, features: FeatureSet, arrays: dict[str, NDArray[Any]], authors: int
    ) -> None: ...

def train_one_class(
    samples: NDArray[np.float32],
    starts: NDArray[np.int64],
    nu: float,
    gamma: float,
    probes: NDArray[np.float32],
    threads: int,
    most_steps_per_sample: float = ...,
) -> OneClassSvms: ...
def train_pairs(
    samples: NDArray[np.float32], starts: NDArray[np.int64], cost: float, threads: int
) -> NDArray[np.float32]: ...
