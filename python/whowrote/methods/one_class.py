"""Venčkauskas et al.: one of dlib's one-class SVMs for each author."""

from dataclasses import dataclass, field

import numpy as np

from whowrote._core import svm
from whowrote.data.arguments import flag, positive_number, share, whole_number
from whowrote.data.errors import WhowroteError
from whowrote.features.definitions import compile_features
from whowrote.features.selection import Choice
from whowrote.methods.protocol import Parameters
from whowrote.methods.stylometric import FEATURES_HELP, Floats, Samples, Scaling, Stylometric

MAX_AUTHORS = 20_000
MOST_OUTSIDERS = 2000


@dataclass(frozen=True)
class OneClass(Stylometric):
    features: Choice = field(default="general+language", metadata=FEATURES_HELP)
    nu: float = field(
        default=0.1, metadata={"help": "The share of an author's samples that may fall outside."}
    )
    gamma: float = field(default=0.1, metadata={"help": "The RBF kernel's gamma."})
    pca: int | None = field(default=None, metadata={"help": "Keep this many principal components."})
    vote: bool = field(default=False, metadata={"help": "Rank by the count of positive decisions."})
    sample_length: int = field(default=1500, metadata={"help": "Characters in a sample."})

    def __post_init__(self) -> None:
        super().__post_init__()
        share(self.nu, "nu", one=True)
        positive_number(self.gamma, "gamma")
        flag(self.vote, "vote")
        whole_number(self.sample_length, "sample_length", 1)
        if self.pca is not None:
            whole_number(self.pca, "pca", 1)

    @property
    def characters_per_sample(self) -> int:
        return min(self.sample_length, 2**40)

    def check_size(self, authors: int, features: int) -> None:
        if authors > MAX_AUTHORS:
            raise WhowroteError(
                f"{authors:,} authors are past the one-class limit of {MAX_AUTHORS:,}; "
                "use the default method, ngram"
            )

    def points(self, samples: Samples) -> tuple[Scaling, Floats | None, Floats]:
        """The scaling, the principal components if any, and the samples as the SVMs see them."""
        scaling = Scaling.of(samples.values)
        points, components = scaling(samples.values), None
        if self.pca is not None:
            variances, axes = np.linalg.eigh((points.T @ points).astype(np.float64))
            count = min(self.pca, max(1, int(np.sum(variances > 1e-6 * variances[-1]))))
            components = np.ascontiguousarray(axes[:, ::-1][:, :count].T, dtype=np.float32)
            points = points @ components.T
        points /= np.maximum(np.sqrt(np.einsum("ij,ij->i", points, points)), 1e-6)[:, None]
        return scaling, components, points

    def learn(self, samples: Samples, threads: int) -> Parameters:
        scaling, components, points = self.points(samples)
        alphas, biases, _ = svm.train_one_class(
            points, samples.starts, self.nu, self.gamma, points[:0], threads
        )
        supports = np.flatnonzero(alphas)
        directions = points[supports]
        if components is not None:
            directions = np.vstack([directions @ components, components])
        arrays = scaling.arrays(directions)
        arrays |= {
            "inverse_deviations": scaling.inverse_deviations,
            "support_starts": np.searchsorted(supports, samples.starts),
            "alphas": alphas[supports].astype(np.float32),
            "biases": biases.astype(np.float32),
            "outsider_means": np.zeros(len(biases), np.float32),
            "outsider_deviations": np.ones(len(biases), np.float32),
        }
        count = 0 if components is None else len(components)
        raw = Parameters({"features": samples.features, "components": count}, arrays)
        if self.vote:
            return raw
        return Parameters(raw.values, arrays | self._outsiders(raw, samples, threads))

    def _outsiders(self, raw: Parameters, samples: Samples, threads: int) -> dict[str, Floats]:
        """What other authors' samples get from each SVM, which makes the SVMs comparable."""
        count = min(len(samples.values), MOST_OUTSIDERS)
        rows = np.linspace(0, len(samples.values) - 1, count).round().astype(np.intp)
        decisions = self.open(raw).score_samples(
            samples.values[rows], np.arange(count + 1), threads
        )
        foreign = samples.authors[rows, None] != np.arange(decisions.shape[1])
        variances = decisions.var(axis=0, where=foreign, dtype=np.float64)
        # An author with few outsiders borrows the spread of all decision values.
        counts = foreign.sum(axis=0)
        variances = (counts * variances + decisions.var()) / (counts + 1)
        return {
            "outsider_means": decisions.mean(axis=0, where=foreign, dtype=np.float64).astype(
                np.float32
            ),
            "outsider_deviations": np.maximum(np.sqrt(variances), 1e-12).astype(np.float32),
        }

    def open(self, parameters: Parameters) -> svm.SampleScorer:
        return svm.OneClassScorer(
            compile_features(parameters.values["features"]),
            parameters.arrays,
            self.characters_per_sample,
            parameters.values["components"],
            self.gamma,
            self.vote,
        )
