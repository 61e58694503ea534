"""Cautious limits from few writers: shortlist lengths, match thresholds, and ratio bounds."""

import numpy as np
from numpy.typing import NDArray

from whowrote.calibration.scale import ALARM_RATES, MISS_RATES, Numbers

# Strangers' match strengths are taken to fall off exponentially past this share of them.
TAIL = 0.2
# How many standard errors of caution go into a threshold.
CAUTION = 0.7


def shortlist_gaps(gaps: Numbers) -> Numbers:
    """Conformal quantiles of how far writers were behind first place; past the data, no limit."""
    ordered = np.append(np.sort(gaps), 1e3)
    places = np.ceil((len(gaps) + 1) * (1 - MISS_RATES)).astype(int).clip(1) - 1
    return np.asarray(ordered[places])


def match_thresholds(strengths: Numbers, writers: NDArray[np.int64]) -> Numbers:
    """For each of ALARM_RATES, a strength that strangers pass no more often.

    One writer's queries are alike, so the margin of caution follows the number of writers.
    """
    _, writer, counts = np.unique(writers, return_inverse=True, return_counts=True)
    # Four queries by one writer are taken to be worth two.
    independent = np.sqrt(counts).sum()
    rates = ALARM_RATES / (
        1 + CAUTION * np.sqrt((1 - ALARM_RATES) / (independent * ALARM_RATES)).clip(max=3)
    )

    order = np.argsort(-strengths, kind="stable")
    weights = counts[writer[order]] ** -0.5 / independent
    ordered, shares = strengths[order], np.cumsum(weights)
    observed = np.interp(rates, shares, ordered)
    start = np.interp(TAIL, shares, ordered)
    excess = np.sum(weights * np.maximum(ordered - start, 0)) / TAIL
    extrapolated = start + max(excess, 0.1) * np.log(TAIL / rates)
    thinly_observed = rates * independent < 3
    limits = np.where(thinly_observed, np.maximum(observed, extrapolated), observed)
    return np.maximum.accumulate(limits[::-1])[::-1]


def ratio_bounds(
    same: Numbers, same_count: float, other: Numbers, other_count: float
) -> list[float]:
    """The empirical lower and upper bounds of Vergeer et al. (2016), for log10 ratios.

    A ratio is reported only as far as acting on it beats ignoring the evidence, even with one more
    misleading case. The counts are the numbers of independent cases.
    """

    def upper(right: Numbers, wrong: Numbers, wrong_count: float) -> float:
        limits = np.arange(1, 901) / 100
        missed = np.searchsorted(np.sort(right), limits) / len(right)
        misled = 1 - np.searchsorted(np.sort(wrong), limits) / len(wrong)
        misled = (misled * wrong_count + 1) / (wrong_count + 1)
        useful = missed + 10**limits * misled < 1
        return float(limits[useful].max(initial=0))

    return [-upper(-other, -same, same_count), upper(same, other, other_count)]
