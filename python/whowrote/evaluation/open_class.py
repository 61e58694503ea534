"""How well the probabilities, shortlists, matches and likelihood ratios hold on test text."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from whowrote import metrics
from whowrote.attributor import Attributor
from whowrote.data.columns import encode
from whowrote.data.corpus import Corpus
from whowrote.evaluation import intervals
from whowrote.evaluation.models import places, scores_of
from whowrote.evaluation.ranks import queries_in_parts

IMPOSTORS = 50  # For each query, in measuring likelihood ratios.


@dataclass
class OpenClass:
    """Outcomes for one kind of query. Text that is not assessed counts: it has no match, everyone
    on its shortlist, and a likelihood ratio of 1."""

    kind: str
    false_alarm: float
    coverage: float
    found: dict[str, list[Any]] = field(default_factory=lambda: defaultdict(list))

    def add(self, model: Attributor, test: Corpus) -> None:
        authors, random = len(model.classes_), np.random.default_rng(model.seed)
        for texts, groups, writers in queries_in_parts(test, self.kind, authors):
            truths = places(model, writers)
            known, rows = truths >= 0, np.arange(len(truths))
            ranking = model.rank(
                texts, groups, 1, false_alarm=self.false_alarm, coverage=self.coverage
            )
            scores = scores_of(model, texts, groups)
            ranks = metrics.true_ranks(scores, truths)
            ratios = model.log10_ratios(texts, groups)
            impostors = random.integers(authors, size=(len(rows), IMPOSTORS))
            outcomes = {
                "writer": np.array(writers, object),
                "known": known,
                "assessed": ranking.assessed,
                "matched": ranking.matched,
                "first": known & (ranks == 1),
                "listed": ranks <= ranking.shortlist,
                "shortlist": ranking.shortlist,
                "confidence": model.predict_proba(texts, groups).max(axis=1),
                "same": ratios[rows, truths][known],
                "different": ratios[rows[:, None], impostors][impostors != truths[:, None]],
            }
            for name, values in outcomes.items():
                self.found[name].append(values)

    def __getitem__(self, name: str) -> Any:
        return np.concatenate(self.found[name])

    def rows(self) -> list[dict[str, Any]]:
        known, matched = self["known"], self["matched"]
        shares = {
            "strangers_matched": (matched, ~known),
            "matched_right": (matched & self["first"], known),
            "matched_wrong": (matched & ~self["first"], known),
            "shortlist_coverage": (self["listed"], known),
            "shortlist_length": (self["shortlist"], known),
            "assessed": (self["assessed"], known),
        }
        figures: dict[str, Sequence[float | None]] = {}
        for name, (values, among) in shares.items():
            if among.any():
                codes = encode(self["writer"][among], "authors", int(among.sum()))[1]
                counts = np.bincount(codes)
                means = np.bincount(codes, values[among]) / counts
                if values.dtype == bool:
                    figures[name] = intervals.of_share(means, counts)
                else:  # No list is shorter than one name.
                    figures[name] = np.maximum(intervals.of_mean(means, counts), 1).tolist()
        error = metrics.calibration_error(self["confidence"][known], self["first"][known])
        figures["calibration_error"] = error, None, None
        figures["cllr"] = metrics.cllr(self["same"], self["different"]), None, None
        return [
            {"queries": self.kind, "metric": name, "value": value, "low": low, "high": high}
            for name, (value, low, high) in figures.items()
        ]

    def reliability(self) -> tuple[list[float], list[float]]:
        known = self["known"]
        claimed, right, counts = metrics.reliability(
            self["confidence"][known], self["first"][known]
        )
        return claimed[counts >= 5].tolist(), right[counts >= 5].tolist()

    def tippett(self, name: str) -> tuple[list[float], list[float]]:
        """The share of ratios that are at least each value."""
        shares = np.linspace(0, 1, 201)
        return np.quantile(self[name], 1 - shares).tolist(), shares.tolist()
