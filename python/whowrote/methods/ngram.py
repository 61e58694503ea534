"""The default method: n-grams of four views, weighted by an SVM and by each author's counts."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from whowrote._core import Scorer, ngram, ngram_training
from whowrote._core.text import Texts
from whowrote.errors import WhowroteError
from whowrote.inputs import flag
from whowrote.methods.protocol import Contribution, Parameters, Training

NETWORK_FILE = Path(__file__).with_name("weighting.txt")
VIEWS = ("characters", "words", "shape", "skeleton")


@cache
def network() -> NDArray[np.float32]:
    return np.loadtxt(NETWORK_FILE, dtype=np.float32).ravel()


@dataclass(frozen=True)
class Ngram:
    topic_blind: bool = False

    def __post_init__(self) -> None:
        flag(self.topic_blind, "topic_blind")

    def gather(self, training: Training) -> ngram_training.Evidence:
        if training.author_count > ngram.MAX_AUTHORS:
            raise WhowroteError(
                f"{training.author_count:,} authors are past the limit of {ngram.MAX_AUTHORS:,}; "
                "drop those with the least text"
            )
        return ngram_training.Evidence(
            training.texts,
            training.authors,
            training.author_count,
            training.topics,
            bool(self.topic_blind),
            training.seed % 2**64,
            training.threads,
        )

    def train(self, training: Training) -> Parameters:
        unit, arrays = ngram.build(self.gather(training), network(), training.threads)
        return Parameters({"unit": unit}, arrays)

    def open(self, parameters: Parameters) -> Scorer:
        return ngram.NgramScorer(
            parameters.arrays, parameters.values["unit"], bool(self.topic_blind)
        )

    def contributions(
        self, parameters: Parameters, scorer: Scorer, texts: Texts, author: int
    ) -> list[Contribution]:
        assert isinstance(scorer, ngram.NgramScorer)
        found = ngram.occurrences(
            texts, parameters.arrays["common_tokens"], bool(self.topic_blind), labelled=True
        )
        keys, firsts, features = np.unique(found["key"], return_index=True, return_inverse=True)
        weights = scorer.weights(keys, author)
        known = ~np.isnan(weights)

        # An n-gram counts once in each piece of text that holds it.
        present = np.unique(found["piece"].astype(np.int64) * len(keys) + features)
        pieces, held = np.divmod(present, max(len(keys), 1))
        factors = ngram.piece_factors(np.bincount(pieces, known[held]).astype(np.int64))
        totals = weights * np.bincount(held, factors[pieces], len(keys))

        order = np.argsort(features, kind="stable")
        places = np.stack([found["text"], found["begin"], found["end"]], axis=1)[order].tolist()
        bounds = np.searchsorted(features[order], np.arange(len(keys) + 1))
        return [
            Contribution(
                VIEWS[ngram.LEVEL_VIEWS[found["level"][firsts[feature]]]],
                found["label"][firsts[feature]],
                float(totals[feature]),
                tuple(map(tuple, places[bounds[feature] : bounds[feature + 1]])),
            )
            for feature in np.flatnonzero(known)
        ]
