"""The default method: n-grams of four views, weighted by an SVM and by each author's counts."""

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from whowrote._core import Scorer, ngram, ngram_training
from whowrote._core.text import Texts
from whowrote.data.arguments import flag
from whowrote.data.training import Training
from whowrote.features.ngrams import PIECE, VIEWS, Occurrences
from whowrote.methods.protocol import Parameters
from whowrote.results.explanation import Contribution, Places

NETWORK_FILE = Path(__file__).with_name("weighting.txt")
# What the size of a corpus decides, and a trial's smaller one must not decide otherwise.
SIZE_CHOICES = ("keeps_rare", "league_size")


@cache
def network() -> NDArray[np.float32]:
    return np.loadtxt(NETWORK_FILE, dtype=np.float32).ravel()


@dataclass(frozen=True)
class Ngram:
    topic_blind: bool = field(
        default=False, metadata={"help": "Ignore content words, for texts on different subjects."}
    )

    def __post_init__(self) -> None:
        flag(self.topic_blind, "topic_blind")

    def gather(self, training: Training, **size_choices: Any) -> ngram_training.Evidence:
        return ngram_training.Evidence(
            training.texts,
            training.authors,
            training.author_count,
            training.topics,
            bool(self.topic_blind),
            training.seed % 2**64,
            training.threads,
            **size_choices,
        )

    def train(self, training: Training, like: Parameters | None = None) -> Parameters:
        chosen = {name: like.values[name] for name in SIZE_CHOICES} if like else {}
        evidence = self.gather(training, **chosen)
        unit, arrays = ngram.build(evidence, network(), training.threads)
        chosen = {name: getattr(evidence, name) for name in SIZE_CHOICES}
        return Parameters({"unit": unit, "counts_once": False, **chosen}, arrays)

    def open(self, parameters: Parameters) -> Scorer:
        return ngram.NgramScorer(
            parameters.arrays,
            parameters.values["unit"],
            bool(self.topic_blind),
            parameters.values["counts_once"],
        )

    def contributions(
        self, parameters: Parameters, scorer: Scorer, texts: Texts, author: int
    ) -> list[Contribution]:
        assert isinstance(scorer, ngram.NgramScorer)
        found = Occurrences.of(texts, parameters.arrays["common_tokens"], bool(self.topic_blind))
        weights = scorer.weights(found.keys, author)
        known = ~np.isnan(weights)
        rows, held = found.counted(parameters.values["counts_once"])
        factors = ngram.piece_factors(np.bincount(rows[:, PIECE], known[held]).astype(np.int64))
        totals = (weights * np.bincount(held, factors[rows[:, PIECE]], len(weights))).tolist()
        return [
            Contribution(VIEWS[found.views[n]], found.labels[n], totals[n], found.places(n))
            for n in np.flatnonzero(known).tolist()
        ]

    def locate(
        self, parameters: Parameters, texts: Texts, features: list[Contribution]
    ) -> list[Places]:
        found = Occurrences.of(texts, parameters.arrays["common_tokens"], bool(self.topic_blind))
        wanted = {contribution.feature for contribution in features}
        places = {
            (VIEWS[found.views[number]], label): found.places(number)
            for number, label in enumerate(found.labels)
            if label in wanted
        }
        return [places.get((c.kind, c.feature), c.places[:0]) for c in features]
