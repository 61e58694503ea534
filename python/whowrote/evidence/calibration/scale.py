"""What calibration learnt about one kind of query, single or pooled, and how it is applied."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.floating[Any]]
Lengths = NDArray[np.int64]

# The shares at which quantiles are kept.
MISS_RATES = np.geomspace(1e-3, 1, 61)
ALARM_RATES = np.geomspace(1e-9, 1, 181)
TINY = 1e-30


class Summary(NamedTuple):
    """A query's scores in brief; see cpp/ranking/summary.hpp."""

    best: Numbers
    mean: Numbers
    sharpness: Numbers
    others: Numbers
    authors: int


def log_amount(lengths: Lengths, span: list[float]) -> Numbers:
    """Log length about the middle of what was validated, and never beyond it."""
    low, high = span
    amounts: Numbers = np.log(np.maximum(lengths, 1, dtype=np.float32))
    return np.clip(amounts, low, high) - (low + high) / 2


def sharpness_terms(amounts: Numbers) -> list[Numbers | float]:
    return [1.0, amounts, amounts * amounts]


def presence_terms(summary: Summary, amounts: Numbers) -> list[Numbers | float]:
    """What tells an author's text from a stranger's: how far the best stand out of the crowd."""
    lead = summary.sharpness * (summary.best - summary.mean)
    log_mean_odds = lead + np.log1p(summary.others) - np.float32(np.log(summary.authors))
    margin = np.minimum(-np.log(summary.others + TINY), 30)
    return [1.0, amounts, log_mean_odds, np.maximum(margin, 0), log_mean_odds * amounts]


def ratio_terms(summary: Summary, scores: Numbers, amounts: Numbers) -> list[Numbers | float]:
    """The evidence for the author with these scores, against the crowd and against the rest."""
    behind = summary.sharpness * (scores - summary.best)
    rest = np.where(behind < 0, 1 + summary.others - np.exp(behind), summary.others)
    log_odds = np.clip(behind - np.log(np.maximum(rest, TINY) / (summary.authors - 1)), -30, 30)
    lead = summary.sharpness * (scores - summary.mean)
    return [1.0, amounts, log_odds, np.maximum(log_odds, 0), lead]


def combine(weights: list[float], terms: list[Numbers | float]) -> Numbers:
    return np.asarray(sum(weight * term for weight, term in zip(weights, terms, strict=True)))


def match_strength(summary: Summary, presence: Numbers) -> Numbers:
    """The log odds that first place is the writer, were half of all queries strangers'."""
    doubt = summary.others + (1 + summary.others) * np.exp(-np.clip(presence, -60, 60))
    strength: Numbers = -np.log(doubt)
    return strength


@dataclass(frozen=True)
class Band:
    """Queries of similar length."""

    amount: float
    shortest: int
    longest: int
    gaps: list[float]  # In log odds below first place, that the writer is beyond at MISS_RATES.
    thresholds: list[float]  # The match strengths that strangers reach at ALARM_RATES.
    queries: int
    stranger_queries: int
    strangers: int
    first_place: float  # The share of queries whose writer came first.
    # The shares matched to the right name, and to a wrong one, at ALARM_RATES.
    right_matches: list[float]
    wrong_matches: list[float]
    stranger_matches: list[float]


def at_rate(rate: float, rates: Numbers, values: list[float]) -> float:
    return float(np.interp(np.log(rate), np.log(rates), values))


@dataclass(frozen=True)
class Scale:
    span: list[float]
    sharpness: list[float]
    spread_floor: float
    spread_power: float
    presence: list[float]
    presence_limit: float  # The log odds, either way, that so many strangers can support.
    ratio: list[float]
    ratio_bounds: list[float]
    bands: list[Band]

    def amounts(self, lengths: Lengths) -> Numbers:
        return log_amount(lengths, self.span)

    def base_sharpness(self, amounts: Numbers) -> Numbers:
        return np.exp(combine(self.sharpness, sharpness_terms(amounts)))

    def shortlist_gap(self, amounts: Numbers, coverage: float) -> Numbers:
        if 1 - coverage < MISS_RATES[0]:
            return np.full_like(amounts, np.inf)
        return self._across(
            amounts, [at_rate(1 - coverage, MISS_RATES, b.gaps) for b in self.bands]
        )

    def threshold(self, amounts: Numbers, false_alarm: float) -> Numbers:
        limits = [at_rate(false_alarm, ALARM_RATES, band.thresholds) for band in self.bands]
        return self._across(amounts, limits)

    def presence_odds(self, summary: Summary, amounts: Numbers) -> Numbers:
        """The log likelihood ratio for a known author against a stranger."""
        return combine(self.presence, presence_terms(summary, amounts))

    def log10_ratio(self, summary: Summary, scores: Numbers, amounts: Numbers) -> Numbers:
        ratios = combine(self.ratio, ratio_terms(summary, scores, amounts)) / np.log(10)
        low, high = self.ratio_bounds
        return np.asarray(np.clip(ratios, low, high))

    def band(self, length: int) -> Band:
        return next((band for band in self.bands if length <= band.longest), self.bands[-1])

    def _across(self, amounts: Numbers, values: list[float]) -> Numbers:
        return np.interp(amounts, [band.amount for band in self.bands], values)
