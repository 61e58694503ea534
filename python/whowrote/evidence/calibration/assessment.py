"""Applies a calibration to queries."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from whowrote._core import Scorer
from whowrote._core import ranking as native
from whowrote.evidence.calibration.scale import Band, Numbers, Scale, Summary, match_strength
from whowrote.evidence.screen import Screened
from whowrote.ranking import Status


@dataclass(frozen=True)
class Calibration:
    single: Scale | None
    pooled: Scale | None  # Without one, pools are judged as single texts, which is cautious.
    problem: str | None  # What is missing, if there is no scale at all.

    @classmethod
    def missing(cls, problem: str) -> Self:
        return cls(None, None, problem)

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> Self:
        single, pooled = (
            values and Scale(**values | {"bands": [Band(**band) for band in values["bands"]]})
            for values in (saved["single"], saved["pooled"])
        )
        return cls(single, pooled, saved["problem"])

    def scale(self, pooled: bool) -> Scale | None:
        return (pooled and self.pooled) or self.single

    def status(self, screened: Screened) -> NDArray[np.uint8]:
        """The screen's findings, and what this calibration cannot support besides."""
        status, passed = screened.status.copy(), screened.status == Status.ASSESSED
        if self.single is None:
            status[passed] = Status.UNCALIBRATED
        else:
            status[passed & (screened.lengths < np.exp(self.single.span[0]) / 2)] = Status.TOO_SHORT
        return status

    def parts(self, screened: Screened) -> Iterator[tuple[Any, Scale, Numbers]]:
        """For each kind of query present: its rows, its scale, and its amounts of text."""
        pooled = screened.pooled
        for kind in (False, True):
            chosen, scale = pooled == kind, self.scale(kind)
            if scale and chosen.any():
                rows = slice(None) if chosen.all() else chosen
                yield rows, scale, scale.amounts(screened.lengths[rows])


def _request(scale: Scale, amounts: Numbers, coverage: float | None) -> NDArray[np.float32]:
    """A `QueryScale` (cpp/ranking/summary.hpp) for each query."""
    table = np.empty((len(amounts), 4), np.float32)
    table[:, 0] = scale.base_sharpness(amounts)
    table[:, 1:3] = scale.spread_floor, scale.spread_power
    table[:, 3] = scale.shortlist_gap(amounts, coverage) if coverage else 0
    return table


def summarise_scores(scores: NDArray[np.float32], scale: Scale, amounts: Numbers) -> Summary:
    request = native.Request(1, 0, _request(scale, amounts, None), 1)
    _, best, _, _, sums = native.summarise(np.ascontiguousarray(scores), request)
    return Summary(best[:, 0], sums[:, 0], sums[:, 1], sums[:, 2], scores.shape[1])


class Assessment:
    """Screened queries, scored once. Whatever cannot be supported comes out as NaN or no match."""

    def __init__(
        self,
        scorer: Scorer,
        calibration: Calibration,
        screened: Screened,
        threads: int,
        top: int = 1,
        focus: int = 0,
        coverage: float | None = None,
    ) -> None:
        self.count, self.authors = len(screened.lengths), scorer.authors
        self.status = calibration.status(screened)
        parts = list(calibration.parts(screened))
        scales = np.zeros((self.count, 4), np.float32)
        for rows, scale, amounts in parts:
            scales[rows] = _request(scale, amounts, coverage)
        self.unassessed = np.flatnonzero(self.status)

        request = native.Request(top, focus, scales if parts else None, 1 - (coverage or 0))
        queries = screened.queries
        self.indices, self.scores, self._closed, self.focus_scores, self._sums = native.rank(
            scorer, queries.texts, queries.starts, request, threads
        )
        self._parts = [
            (rows, self._summary(rows), scale, amounts) for rows, scale, amounts in parts
        ]

    def _summary(self, rows: Any) -> Summary:
        mean, sharpness, others, _ = np.ascontiguousarray(self._sums[rows].T)
        return Summary(self.scores[rows, 0], mean, sharpness, others, self.authors)

    def open_set(
        self, false_alarm: float, stranger_prior: float
    ) -> tuple[NDArray[np.float32], NDArray[np.float32], NDArray[np.bool_]]:
        """The best authors' probabilities, that of a stranger, and whether first place matches."""
        unknown, matched = np.empty(self.count, np.float32), np.empty(self.count, bool)
        for rows, summary, scale, amounts in self._parts:
            presence = scale.presence_odds(summary, amounts)
            limit = scale.presence_limit
            known = (1 - stranger_prior) * np.exp(np.clip(presence, -limit, limit))
            unknown[rows] = stranger_prior / (stranger_prior + known)
            matched[rows] = match_strength(summary, presence) > scale.threshold(
                amounts, false_alarm
            )
        unknown[self.unassessed], matched[self.unassessed] = np.nan, False
        self._closed[self.unassessed] = 0
        return self._closed * (1 - unknown)[:, None], unknown, matched

    def shortlists(self) -> NDArray[np.int32]:
        self._sums[self.unassessed, 3] = self.authors
        return self._sums[:, 3].astype(np.int32)

    def log10_ratios(self) -> NDArray[np.float32]:
        ratios = np.empty(self.count, np.float32)
        for rows, summary, scale, amounts in self._parts:
            ratios[rows] = scale.log10_ratio(summary, self.focus_scores[rows], amounts)
        ratios[self.unassessed] = np.nan
        return ratios


def closed_set(
    scores: NDArray[np.float32], calibration: Calibration, screened: Screened
) -> NDArray[np.float64]:
    """Every author's probability, given that one of them is the writer.

    Text that says nothing gets nearly equal ones, in the order of its scores.
    """
    sharpness = np.full(len(scores), np.nan)
    for rows, scale, amounts in calibration.parts(screened):
        sharpness[rows] = summarise_scores(scores[rows], scale, amounts).sharpness
    sharpness[np.isin(calibration.status(screened), (Status.TOO_SHORT, Status.UNFAMILIAR))] *= 1e-3
    odds: NDArray[np.float64] = (scores - scores.max(axis=1, keepdims=True)) * sharpness[:, None]
    np.exp(odds, out=odds)
    odds /= odds.sum(axis=1, keepdims=True)
    return odds


def every_log10_ratio(
    scores: NDArray[np.float32], calibration: Calibration, screened: Screened
) -> NDArray[np.float32]:
    """What `verify` would give each query against each author, or 0 where it is not assessed."""
    ratios = np.zeros_like(scores)
    for rows, scale, amounts in calibration.parts(screened):
        summary = summarise_scores(scores[rows], scale, amounts)
        ratios[rows] = scale.log10_ratio(summary, scores[rows].T, amounts).T
    ratios[calibration.status(screened) != Status.ASSESSED] = 0
    return ratios
