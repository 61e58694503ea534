"""Tables IV and V and Figure 1 of Venčkauskas et al."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from whowrote import metrics
from whowrote.attributor import Attributor
from whowrote.data.columns import encode
from whowrote.data.corpus import Corpus
from whowrote.data.errors import WhowroteError
from whowrote.data.runs import rows_by_code
from whowrote.evaluation.splits import Split, authors_of
from whowrote.features import count_features
from whowrote.results.evaluation import Table

METRICS: dict[str, Callable[[metrics.Ranks], float]] = {
    "wta": metrics.wta,
    "lp10": metrics.list_precision,
    "mrr": metrics.mrr,
    "dcg": metrics.dcg,
    "rbp": metrics.rbp,
}
KINDS = ("single", "pooled")
MOST_SCORES = 10_000_000


def fitted_copy(model: Attributor, train: Corpus, **changes: Any) -> Attributor:
    copy = Attributor(**model.get_params() | changes)
    return copy.fit(train.texts, authors_of(train), train.topics, train.dates)


def places(model: Attributor, authors: Sequence[Any]) -> NDArray[np.int64]:
    """Each author's column in the model's scores, or -1 for a stranger."""
    columns = {label: place for place, label in enumerate(model.classes_.tolist())}
    return np.array([columns.get(author, -1) for author in authors], np.int64)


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
    def of(cls, models: Sequence[Attributor], splits: Sequence[Split], kind: str) -> "Ranked":
        ranks, writers = [], []
        for model, split in zip(models, splits, strict=True):
            test = split.test.take(np.flatnonzero(places(model, authors_of(split.test)) >= 0))
            for texts, groups, truths in queries_in_parts(test, kind, len(model.classes_)):
                scores = model.decision_function(texts, groups)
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


def interval(values: NDArray[Any], counts: NDArray[Any]) -> tuple[float, float, float]:
    """The mean over queries and its 95% interval, taking only writers to be independent."""
    from scipy.special import stdtrit

    mean, writers = float(np.average(values, weights=counts)), len(values)
    if writers < 2:
        return mean, np.nan, np.nan
    spread = np.sqrt(np.sum((counts * (values - mean)) ** 2) * writers / (writers - 1))
    margin = float(stdtrit(writers - 1, 0.975) * spread / counts.sum())
    return mean, mean - margin, mean + margin


def corpus_table(corpus: Corpus) -> Table:
    counts = count_features(corpus.texts, "characters+words").values.astype(np.int64)
    labels, codes = encode(authors_of(corpus), "authors", len(corpus))
    rows = []
    for unit, values in zip(("characters", "words"), counts.T, strict=True):
        for per, sizes in (("text", values), ("author", np.bincount(codes, values))):
            figures = {"shortest": sizes.min(), "mean": sizes.mean(), "longest": sizes.max()}
            rows.append({"length": f"{unit} per {per}"} | {k: round(v) for k, v in figures.items()})
    return Table(f"Table IV: {len(labels):,} authors, {len(corpus):,} texts", rows)


def metric_table(name: str, results: dict[str, Ranked], authors: int) -> Table:
    rows = []
    for kind, ranked in results.items():
        for metric, measure in METRICS.items():
            value, low, high = interval(*ranked.by_writer(metric))
            rows.append(
                {"queries": kind, "count": len(ranked.ranks), "metric": metric}
                | {"random": measure(np.arange(1, authors + 1)), "value": value}
                | {"low": float(np.maximum(low, 0)), "high": float(np.minimum(high, 1))}
            )
    return Table(f"Table V: {name}, among {authors:,} authors, with 95% intervals", rows)


def comparison_table(title: str, ours: dict[str, Ranked], other: dict[str, Ranked]) -> Table:
    from scipy.stats import ttest_rel

    rows = []
    for kind in ours:
        for metric, measure in METRICS.items():
            (first, counts), (second, _) = (
                ours[kind].by_writer(metric),
                other[kind].by_writer(metric),
            )
            difference, low, high = interval(first - second, counts)
            test = ttest_rel(first, second) if np.ptp(first - second) > 1e-12 else None
            rows.append(
                {"queries": kind, "metric": metric, "value": measure(ours[kind].ranks)}
                | {"other": measure(other[kind].ranks), "difference": difference}
                | {"low": low, "high": high}
                | {"t": test and float(test.statistic), "p": test and float(test.pvalue)}
            )
    return Table(f"{title}, with 95% intervals and the paired t-test over authors", rows)


def precision_curve(ranks: NDArray[np.int64], authors: int) -> tuple[list[int], list[float]]:
    """List precision at every list length."""
    reached = np.cumsum(np.bincount(ranks, minlength=authors + 1)[1:]) / len(ranks)
    return list(range(1, len(reached) + 1)), reached.tolist()


def length_table(curves: dict[str, tuple[list[int], list[float]]]) -> Table:
    rows = [
        {"list": name}
        | {
            f"length for {goal}": lengths[np.searchsorted(reached, goal - 1e-9)]
            for goal in (0.8, 0.9)
        }
        for name, (lengths, reached) in curves.items()
    ]
    return Table(
        "Figure 1: the list lengths that hold the true author 80% and 90% of the time", rows
    )
