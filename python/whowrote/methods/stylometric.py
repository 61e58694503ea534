"""What the papers' two methods share: samples of named features, and one matrix to score with."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from whowrote._core import Scorer, svm
from whowrote._core.text import Texts
from whowrote.data.runs import run_starts
from whowrote.data.training import Training
from whowrote.features.definitions import Feature, compile_features, locate
from whowrote.features.groups import Vocabulary
from whowrote.features.selection import Choice, check_choice, select
from whowrote.methods.protocol import Parameters
from whowrote.results.explanation import Contribution, Places

Floats = NDArray[np.float32]
CAP_DEVIATIONS = 4
FEATURES_HELP = {"help": "Groups, names or Demir's numbers, joined by +."}


@dataclass(frozen=True)
class Samples:
    """Samples x features. Author a has rows starts[a] to starts[a + 1]."""

    features: list[Feature]
    values: Floats
    starts: NDArray[np.int64]

    def columns(self, columns: Sequence[int]) -> Self:
        features = [self.features[column] for column in columns]
        return replace(self, features=features, values=self.values.take(columns, axis=1))

    @property
    def authors(self) -> NDArray[np.intp]:
        return np.repeat(np.arange(len(self.starts) - 1), np.diff(self.starts))


@dataclass(frozen=True)
class Scaling:
    """Caps and z-scores. A feature that never varies gets no weight."""

    means: Floats
    inverse_deviations: Floats
    caps: Floats

    @classmethod
    def of(cls, values: Floats) -> Self:
        means = values.mean(axis=0, dtype=np.float64).astype(np.float32)
        deviations = values.std(axis=0)
        varies = np.ptp(values, axis=0) > 1e-4 * means
        inverse = np.divide(1, deviations, out=np.zeros_like(means), where=varies)
        return cls(means, inverse, means + CAP_DEVIATIONS * deviations)

    def __call__(self, values: Floats) -> Floats:
        scaled = np.minimum(values, self.caps)
        scaled -= self.means
        scaled *= self.inverse_deviations
        return scaled

    def arrays(self, directions: Floats, constants: Floats | float = 0) -> dict[str, NDArray[Any]]:
        """Tiles that give `self(x) @ directions.T + constants` straight from a sparse x."""
        count, width = directions.shape
        padded = np.zeros((-(-count // svm.TILE_WIDTH) * svm.TILE_WIDTH, width + 1), np.float32)
        weights = np.multiply(directions, self.inverse_deviations, out=padded[:count, :-1])
        padded[:count, -1] = constants - np.einsum("ij,j->i", weights, self.means)
        tiles = _aligned(padded.reshape(-1, svm.TILE_WIDTH, width + 1).transpose(0, 2, 1))
        return {"matrix": tiles, "caps": self.caps, "means": self.means}


def _aligned(values: Floats) -> Floats:
    """A contiguous copy that starts on a cache line, which NumPy does not promise."""
    spare = np.empty(values.size + 16, np.float32)
    start = -spare.ctypes.data % 64 // spare.itemsize
    copy = spare[start : start + values.size].reshape(values.shape)
    copy[...] = values
    return copy


@dataclass(frozen=True)
class Stylometric(ABC):
    features: Choice
    keywords: Sequence[str] = field(
        default=(), metadata={"help": "Content words to count, with commas between."}
    )

    def __post_init__(self) -> None:
        check_choice(self.features, self.keywords)

    @property
    @abstractmethod
    def characters_per_sample(self) -> int:
        """0 makes each message a sample."""

    @abstractmethod
    def check_size(self, authors: int, features: int) -> None: ...

    @abstractmethod
    def learn(self, samples: Samples, threads: int) -> Parameters: ...

    @abstractmethod
    def open(self, parameters: Parameters) -> svm.SampleScorer: ...

    def sample(self, training: Training) -> Samples:
        vocabulary = Vocabulary(training.language, training.texts, self.keywords)
        features = select(self.features, vocabulary)
        self.check_size(training.author_count, len(features))
        texts = training.texts.take(np.argsort(training.authors, kind="stable"))
        runs = run_starts(training.authors)
        counter = compile_features(features)
        return Samples(
            features, *counter.sample(texts, runs, self.characters_per_sample, training.threads)
        )

    def train(self, training: Training, like: Parameters | None = None) -> Parameters:
        return self.learn(self.sample(training), training.threads)

    def contributions(
        self, parameters: Parameters, scorer: Scorer, texts: Texts, author: int
    ) -> list[Contribution]:
        """For each feature in the texts, how far the score would fall if it were average."""
        assert isinstance(scorer, svm.SampleScorer)
        features = [Feature(*saved) for saved in parameters.values["features"]]
        whole = np.array([0, len(texts)])
        sample = compile_features(features).sample(texts, whole, 2**40, 1)[0][0]
        present = np.flatnonzero(sample)
        variants = np.tile(sample, (len(present) + 1, 1))
        variants[np.arange(len(present)), present] = parameters.arrays["means"][present]
        scores = scorer.score_samples(variants, np.arange(len(variants) + 1), 1)[:, author]
        shown = texts.as_read()
        return [
            Contribution(
                "stylometry",
                features[column].name,
                float(scores[-1] - score),
                locate(features[column], shown),
            )
            for column, score in zip(present, scores[:-1], strict=True)
        ]

    def locate(
        self, parameters: Parameters, texts: Texts, features: list[Contribution]
    ) -> list[Places]:
        named = {
            feature.name: feature
            for feature in (Feature(*saved) for saved in parameters.values["features"])
        }
        shown = texts.as_read()
        return [locate(named[found.feature], shown) for found in features]
