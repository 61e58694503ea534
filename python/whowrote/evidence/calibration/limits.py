"""Cautious limits from few writers: shortlist lengths, match thresholds, and ratio bounds."""

import numpy as np
from numpy.typing import NDArray

from whowrote.evidence.calibration.holdout import STRANGER_SETS
from whowrote.evidence.calibration.scale import ALARM_RATES, MISS_RATES, NO_GAP, Numbers

# Strangers' match strengths are taken to fall off exponentially past this share of them. It is a
# judgement: the largest share at which small corpora have enough strangers to fit a slope.
TAIL = 0.2
# The least scale of that tail, in log odds, so that tied strengths still give rising thresholds.
LEAST_EXCESS = 0.1
# A rate is observed once it lets so many independent strangers pass: the statistical rule of three.
FEWEST_PASSING = 3
# Caution divides a rate by 1 plus its relative standard error, which is capped here. A judgement.
MOST_RELATIVE_ERROR = 3
# The standard errors by which the tail's slope is raised. A judgement, which
# test_thresholds_keep_their_rate_on_average checks.
SLOPE_CAUTION = 0.5
# Below this rate false matches come to be to look-alikes, and a tenth lower they all are. A
# judgement, which `benchmarks.evidence` checks.
LOOK_ALIKE_RATE = 0.1
# The log10 ratios that may be bounds, up to a billion. They are exact as float32.
BOUND_STEPS = np.arange(1, 9 * 64 + 1) / 64
# The model has this many times the candidates of a trial, which held some out as strangers.
MORE_CANDIDATES = STRANGER_SETS / (STRANGER_SETS - 1)


def distinct_queries(writers: NDArray[np.int64], lengths: NDArray[np.int64]) -> NDArray[np.int64]:
    """The writer of each query, once. A small corpus is held out several times over."""
    return np.asarray(np.unique(writers << 32 | lengths) >> 32)


def independent_queries(writers: NDArray[np.int64], lengths: NDArray[np.int64]) -> float:
    """One writer's queries are alike: four are taken to be worth two, which is a judgement."""
    return float(np.sqrt(np.bincount(distinct_queries(writers, lengths))).sum())


def _cautious(rates: Numbers, independent: float) -> Numbers:
    """Rates lowered by about one standard error."""
    relative_error = np.sqrt((1 - rates) / (independent * rates))
    return np.asarray(rates / (1 + relative_error.clip(max=MOST_RELATIVE_ERROR)))


def shortlist_gaps(gaps: Numbers, independent: float) -> Numbers:
    """Conformal quantiles of how far writers were behind first place; past the data, no limit."""
    # With more rivals, the best one's odds are higher in about the same proportion.
    ordered = np.append((np.sort(gaps) + np.log(MORE_CANDIDATES)).clip(min=0), NO_GAP)
    covered = 1 - _cautious(MISS_RATES, independent)
    return np.asarray(ordered[np.ceil((len(gaps) + 1) * covered).astype(int).clip(1) - 1])


def match_thresholds(strengths: Numbers, writers: NDArray[np.int64], independent: float) -> Numbers:
    """For each of ALARM_RATES, a strength that strangers pass no more often."""
    # The strongest false matches are to look-alikes, whose number grows with the candidates.
    strongest = np.log10(LOOK_ALIKE_RATE / ALARM_RATES).clip(0, 1)
    rates = _cautious(ALARM_RATES, independent) / MORE_CANDIDATES**strongest
    order = np.argsort(-strengths, kind="stable")
    weights = np.bincount(writers)[writers[order]] ** -0.5
    weights /= weights.sum()
    ordered, shares = strengths[order], np.cumsum(weights)
    observed = np.interp(rates, shares, ordered)
    start = np.interp(TAIL, shares, ordered)
    excess = np.sum(weights * np.maximum(ordered - start, 0)) / TAIL
    # The slope is itself uncertain, which matters more the further it is carried.
    excess *= 1 + SLOPE_CAUTION / np.sqrt(TAIL * independent)
    extrapolated = start + max(excess, LEAST_EXCESS) * np.log(TAIL / rates)
    thinly_observed = rates * independent < FEWEST_PASSING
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
        limits = BOUND_STEPS
        missed = np.searchsorted(np.sort(right), limits) / len(right)
        misled = 1 - np.searchsorted(np.sort(wrong), limits) / len(wrong)
        misled = (misled * wrong_count + 1) / (wrong_count + 1)
        useful = missed + 10**limits * misled < 1
        return float(limits[useful].max(initial=0))

    return [-upper(-other, -same, same_count), upper(same, other, other_count)]
