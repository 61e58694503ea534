"""Each account's nearest, and how surprising their scores are."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from whowrote._core import ranking as native
from whowrote.linking.space import Floats, Rows, Space, blocks

CANDIDATES = 32
# An account that is near many is near each of them for a common reason, so the level of these
# runners-up is taken off its scores. The cap keeps a ring of many accounts from hiding itself.
RUNNERS_UP, LEVEL_CAP = slice(1, 4), 1.5
FEWEST_FOR_CHANCE = 15
# Cliques of one subject or language make the far tail heavier than exponential: a Pareto shape.
TAIL_SHAPE = 0.04


@dataclass(frozen=True)
class Neighbours:
    accounts: NDArray[np.int32]  # Accounts x candidates, best first.
    scores: Floats

    @classmethod
    def of(cls, space: Space, top: int) -> Self:
        similarities, parts = space.similarities(), []
        for rows in blocks(space.count, space.count):
            table = similarities(rows)
            best = native.top_columns(table, min(top + CANDIDATES, space.count - 1))
            parts.append((best, np.take_along_axis(table, best, 1)))
        accounts, scores = map(np.concatenate, zip(*parts, strict=True))
        levels = scores[:, RUNNERS_UP].mean(axis=1)
        levels = np.minimum(levels - np.median(levels), LEVEL_CAP)
        scores -= (levels[:, None] + levels[accounts]) / 2
        order = np.argsort(-scores, axis=1, kind="stable")
        return cls(np.take_along_axis(accounts, order, 1), np.take_along_axis(scores, order, 1))

    def pairs(self, top: int | None = None, of: int | None = None) -> tuple[Rows, Rows, Floats]:
        """The pairs among each account's `top`, or one account's, each once and best first."""
        rows = np.arange(len(self.accounts)) if of is None else np.array([of])
        second, scores = self.accounts[rows, :top].astype(np.int64), self.scores[rows, :top].ravel()
        first, second = np.repeat(rows, second.shape[1]), second.ravel()
        if of is None:
            first, second = np.minimum(first, second), np.maximum(first, second)
        once = np.unique(first << 32 | second, return_index=True)[1]
        order = once[np.argsort(-scores[once], kind="stable")]
        return first[order], second[order], scores[order]

    @cached_property
    def _ranked(self) -> NDArray[np.float64]:
        return self.pairs()[2].astype(np.float64)

    def by_chance(self, scores: Floats) -> NDArray[np.float64]:
        """How many unrelated pairs would score as high.

        True pairs sit at the very top, so the tail is fitted to the scores just below
        the best pair an account, which are nearly all of unrelated pairs.
        """
        count = len(self.accounts)
        if count < FEWEST_FOR_CHANCE:
            return np.full(len(scores), np.nan)
        ranked = self._ranked
        first, last = min(count, len(ranked) // 10), min(5 * count, len(ranked) // 2)
        high, low = ranked[first], ranked[last]
        width = max(high - low, 1e-6)
        # The rate of an exponential cut off at `width`, from its mean.
        rates = np.geomspace(0.5, 8, 200)
        means = 1 / rates - 1 / np.expm1(rates)
        rate = np.interp(-(ranked[first:last].mean() - low) / width, -means, rates)
        beyond = (last - first) / np.expm1(rate)
        excess = rate * np.maximum(scores - high, 0) / width
        tail = beyond * (1 + TAIL_SHAPE * excess) ** (-1 / TAIL_SHAPE)
        return np.asarray(tail + np.maximum(np.searchsorted(-ranked, -scores) - first, 0))
