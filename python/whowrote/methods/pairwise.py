"""Demir: one of dlib's two-class SVMs for each pair of authors, and a vote."""

from dataclasses import dataclass, field

from whowrote._core import svm
from whowrote.data.arguments import positive_number
from whowrote.data.errors import WhowroteError
from whowrote.features.definitions import compile_features
from whowrote.features.selection import Choice
from whowrote.methods.protocol import Parameters
from whowrote.methods.stylometric import FEATURES_HELP, Samples, Scaling, Stylometric

MAX_AUTHORS = 400
MAX_WEIGHTS = 100_000_000


@dataclass(frozen=True)
class Pairwise(Stylometric):
    features: Choice = field(default="demir", metadata=FEATURES_HELP)
    cost: float = field(default=0.3, metadata={"help": "The SVMs' cost."})

    def __post_init__(self) -> None:
        super().__post_init__()
        positive_number(self.cost, "cost")

    @property
    def characters_per_sample(self) -> int:
        return 0

    def check_size(self, authors: int, features: int) -> None:
        pairs = authors * (authors - 1) // 2
        if authors > MAX_AUTHORS or pairs * features > MAX_WEIGHTS:
            raise WhowroteError(
                f"{authors:,} authors make {pairs:,} SVMs of {features:,} features, past the "
                f"pairwise limit of {MAX_AUTHORS} authors and {MAX_WEIGHTS:,} weights; "
                "use the default method, ngram"
            )

    def learn(self, samples: Samples, threads: int) -> Parameters:
        scaling = Scaling.of(samples.values)
        planes = svm.train_pairs(scaling(samples.values), samples.starts, self.cost, threads)
        planes = planes.reshape(-1, len(samples.features) + 1)
        values = {"features": samples.features, "authors": len(samples.starts) - 1}
        return Parameters(values, scaling.arrays(planes[:, :-1], planes[:, -1]))

    def open(self, parameters: Parameters) -> svm.SampleScorer:
        features = compile_features(parameters.values["features"])
        return svm.PairwiseScorer(features, parameters.arrays, parameters.values["authors"])
