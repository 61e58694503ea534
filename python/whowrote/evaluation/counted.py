"""A split whose features are counted once, so that trying a subset costs only a fit."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from whowrote import metrics
from whowrote.attributor import Attributor
from whowrote.data.queries import as_queries
from whowrote.evaluation.splits import Split, authors_of
from whowrote.features.definitions import compile_features
from whowrote.features.groups import Vocabulary
from whowrote.methods.stylometric import Samples, Stylometric


def stylometric(model: Attributor, default: str, **changes: Any) -> Attributor:
    """The model if it has named features, and otherwise the `default` method."""
    settings = model.get_params()
    if not isinstance(model.make_method(), Stylometric):
        settings = {name: settings[name] for name in ("language", "threads", "seed")}
        settings["method"] = default
    return Attributor(**settings | changes)


@dataclass(frozen=True)
class Counted:
    method: Stylometric
    vocabulary: Vocabulary
    train: Samples
    test: Samples  # Its runs are queries.
    truths: NDArray[np.int64]
    threads: int

    @classmethod
    def of(cls, model: Attributor, split: Split, pooled: bool) -> Self:
        method, train = model.make_method(), split.train
        assert isinstance(method, Stylometric)
        classes, training = model.prepare(train.texts, authors_of(train), train.topics, train.dates)
        samples = method.sample(training)

        columns = {label: place for place, label in enumerate(classes.tolist())}
        test = split.test.take(i for i, a in enumerate(authors_of(split.test)) if a in columns)
        queries = as_queries(test.texts, test.authors if pooled else None)
        writers = queries.ids.tolist() if pooled else authors_of(test)
        counts = compile_features(samples.features).sample(
            queries.texts, queries.starts, method.characters_per_sample, training.threads
        )
        return cls(
            method,
            Vocabulary(training.language, training.texts),
            samples,
            Samples(samples.features, *counts),
            np.array([columns[writer] for writer in writers], np.int64),
            training.threads,
        )

    def ranks(self, columns: Sequence[int]) -> NDArray[np.int64]:
        """The true authors' ranks from a model fitted to these features alone."""
        scorer = self.method.open(self.method.learn(self.train.columns(columns), self.threads))
        test = self.test.columns(columns)
        scores = scorer.score_samples(test.values, test.starts, self.threads)
        return metrics.true_ranks(scores, self.truths)
