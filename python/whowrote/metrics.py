"""Measures of a ranking (equations 1 to 6 of Venčkauskas et al.) and of calibration.

A rank is the true author's place in one query's list, from 1.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from whowrote.data.arguments import share, whole_number
from whowrote.data.errors import WhowroteError

Ranks = ArrayLike


def true_ranks(scores: NDArray[Any], truths: NDArray[np.integer[Any]]) -> NDArray[np.int64]:
    """The rank of column `truths[i]` in row i. Everyone who ties with it counts as ahead."""
    own = scores[np.arange(len(scores)), truths]
    return np.asarray(np.count_nonzero(scores >= own[:, None], axis=1), np.int64)


def expected_gain(ranks: Ranks, discount: Callable[[NDArray[np.float64]], ArrayLike]) -> float:
    """The gain-discount model (eq. 3), where only the true author has a gain, of 1."""
    try:
        places = np.asarray(ranks, np.float64)
    except (TypeError, ValueError):
        raise WhowroteError("ranks must be numbers") from None
    if places.size == 0 or not np.all(places >= 1):
        raise WhowroteError("ranks must be one or more numbers, counted from 1")
    return float(np.mean(np.asarray(discount(places))))


def wta(ranks: Ranks) -> float:
    """Winner takes all: the share of queries whose true author is first (eq. 1)."""
    return list_precision(ranks, 1)


def list_precision(ranks: Ranks, length: int = 10) -> float:
    """Share of queries whose true author is among the first `length` suspects (eq. 2)."""
    length = whole_number(length, "length", 1)
    return expected_gain(ranks, lambda rank: rank <= length)


def mrr(ranks: Ranks) -> float:
    """Mean reciprocal rank (eq. 4)."""
    return expected_gain(ranks, lambda rank: 1 / rank)


def dcg(ranks: Ranks) -> float:
    """Discounted cumulative gain (eq. 5)."""
    return expected_gain(ranks, lambda rank: 1 / np.log2(rank + 1))


def rbp(ranks: Ranks, p: float = 0.8) -> float:
    """Rank-biased precision with persistence `p`, without a (1 - p) factor (eq. 6)."""
    p = share(p, "p", zero=True)
    return expected_gain(ranks, lambda rank: p ** (rank - 1))


def cllr(same: ArrayLike, different: ArrayLike) -> float:
    """The cost of log10 likelihood ratios, in bits: 0 is perfect, and 1 is no information."""
    misses = np.logaddexp(0, -np.log(10) * np.asarray(same, np.float64)).mean()
    alarms = np.logaddexp(0, np.log(10) * np.asarray(different, np.float64)).mean()
    return float((misses + alarms) / (2 * np.log(2)))


def auc(same: ArrayLike, different: ArrayLike) -> float:
    """The chance that a pair by one writer scores above a pair by two. A tie counts half."""
    ordered, scores = np.sort(different), np.asarray(same)
    below = np.searchsorted(ordered, scores) + np.searchsorted(ordered, scores, "right")
    return float(below.mean() / (2 * len(ordered)))


def c_at_1(right: int, unanswered: int, total: int) -> float:
    """Accuracy, with each unanswered problem credited at that accuracy (Peñas and Rodrigo)."""
    return (right + unanswered * right / total) / total


def reliability(
    probabilities: ArrayLike, correct: ArrayLike, bins: int = 10
) -> tuple[NDArray[np.float64], NDArray[np.float64], NDArray[np.int64]]:
    """For each occupied bin of equal width: the mean probability, the share right, the count."""
    stated = np.asarray(probabilities, np.float64)
    places = np.minimum(stated * bins, bins - 1).astype(int)
    counts = np.bincount(places)
    used = counts > 0
    claimed, right = (
        np.bincount(places, np.asarray(v, np.float64))[used] / counts[used]
        for v in (stated, correct)
    )
    return claimed, right, counts[used]


def calibration_error(probabilities: ArrayLike, correct: ArrayLike, bins: int = 10) -> float:
    """Expected calibration error."""
    claimed, right, counts = reliability(probabilities, correct, bins)
    return float(np.average(np.abs(claimed - right), weights=counts))
