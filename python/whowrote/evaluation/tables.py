"""The tables of a closed-set evaluation: Tables IV and V and Figure 1 of Venčkauskas et al."""

import numpy as np
from numpy.typing import NDArray

from whowrote.data.columns import encode
from whowrote.data.corpus import Corpus
from whowrote.evaluation import intervals
from whowrote.evaluation.ranks import METRICS, Ranked
from whowrote.evaluation.splits import authors_of
from whowrote.features import count_features
from whowrote.results.evaluation import Table


def corpus_table(corpus: Corpus) -> Table:
    counts = count_features(corpus.texts, "characters+words").values.astype(np.int64)
    labels, codes = encode(authors_of(corpus), "authors", len(corpus))
    rows = []
    for unit, values in zip(("characters", "words"), counts.T, strict=True):
        for per, sizes in (("text", values), ("author", np.bincount(codes, values))):
            figures = {"shortest": sizes.min(), "mean": sizes.mean(), "longest": sizes.max()}
            rows.append({"length": f"{unit} per {per}"} | {k: round(v) for k, v in figures.items()})
    return Table(f"The corpus: {len(labels):,} authors, {len(corpus):,} texts", rows)


def metric_table(name: str, results: dict[str, Ranked], authors: int) -> Table:
    rows = []
    for kind, ranked in results.items():
        for metric, measure in METRICS.items():
            rows.append(
                {"queries": kind, "count": len(ranked.ranks), "metric": metric}
                | {"random": measure(np.arange(1, authors + 1))}
                | intervals.of_share(*ranked.by_writer(metric))._asdict()
            )
    return Table(
        f"How well {name} ranks the true author among {authors:,}",
        rows,
        "Each figure is 1 if the true author is always first. A pooled query is all of one "
        "author's test texts together.",
    )


def comparison_table(title: str, ours: dict[str, Ranked], other: dict[str, Ranked]) -> Table:
    rows = []
    for kind in ours:
        for metric, measure in METRICS.items():
            (first, counts), (second, _) = (
                ours[kind].by_writer(metric),
                other[kind].by_writer(metric),
            )
            difference, low, high = intervals.of_mean(first - second, counts)
            t, p = intervals.t_test(first - second, counts)
            finding = ("better" if t > 0 else "worse") if p < 0.05 else "no clear difference"
            rows.append(
                {"queries": kind, "metric": metric, "value": measure(ours[kind].ranks)}
                | {"other": measure(other[kind].ranks), "difference": difference}
                | {"low": low, "high": high}
                | {"t": t, "p": p, "finding": finding}
            )
    return Table(
        title, rows, "The finding is for the first model, by a paired t-test over authors."
    )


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
    return Table("How many suspects to list so as to hold the true author", rows)
