"""Where a model puts the true author of each test query."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from whowrote import metrics
from whowrote.data.columns import encode
from whowrote.data.corpus import Corpus
from whowrote.data.errors import WhowroteError
from whowrote.data.runs import rows_by_code
from whowrote.evaluation.models import Model, places, scores_of
from whowrote.evaluation.splits import Split, authors_of

METRICS: dict[str, Callable[[metrics.Ranks], float]] = {
    "wta": metrics.wta,
    "lp10": metrics.list_precision,
    "mrr": metrics.mrr,
    "dcg": metrics.dcg,
    "rbp": metrics.rbp,
}
KINDS = ("single", "pooled")
MOST_SCORES = 10_000_000


def queries_in_parts(
    test: Corpus, kind: str, authors: int
) -> Iterator[tuple[list[str], list[Any] | None, list[Any]]]:
    """Texts, groups and each query's writer, in parts whose tables of scores fit in memory."""
    writers, step = authors_of(test), max(1, MOST_SCORES // authors)
    queries = np.arange(len(test)) if kind == "single" else encode(writers, "authors", len(test))[1]
    for first in range(0, queries.max(initial=-1) + 1, step):
        part = test.take(np.flatnonzero((queries >= first) & (queries < first + step)))
        own = authors_of(part)
        yield (
            (part.texts, None, own)
            if kind == "single"
            else (part.texts, own, [*dict.fromkeys(own)])
        )


@dataclass(frozen=True)
class Ranked:
    """The true author's rank in each query."""

    ranks: NDArray[np.int64]
    writers: list[Any]

    @classmethod
    def of(cls, models: Sequence[Model], splits: Sequence[Split], kind: str) -> "Ranked":
        ranks, writers = [], []
        for model, split in zip(models, splits, strict=True):
            test = split.test.take(np.flatnonzero(places(model, authors_of(split.test)) >= 0))
            for texts, groups, truths in queries_in_parts(test, kind, len(model.classes_)):
                scores = scores_of(model, texts, groups)
                ranks.append(metrics.true_ranks(scores, places(model, truths)))
                writers += truths
        if not writers:
            raise WhowroteError(
                "no test text is by a known author and new to the training side; "
                "give each author more distinct texts, or choose another split"
            )
        return cls(np.concatenate(ranks), writers)

    def by_writer(self, metric: str) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
        """The metric for each writer's queries, and their number."""
        codes = encode(self.writers, "authors", len(self.writers))[1]
        runs = (self.ranks[rows] for rows in rows_by_code(codes))
        return np.array([METRICS[metric](run) for run in runs]), np.bincount(codes)
