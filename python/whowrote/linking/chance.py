"""How many unrelated pairs of a dump would score as high."""

import numpy as np
from numpy.typing import NDArray

from whowrote.linking.space import Floats

FEWEST_FOR_CHANCE = 15
# Cliques of one subject make the far tail heavier than exponential: a Pareto shape. It is held to
# the queues of corpora with nothing planted, which `benchmarks.linking` counts.
TAIL_SHAPE = 0.04


class Chance:
    """True pairs sit at the very top, so a tail is fitted to the scores just below the best pair
    an account, which are nearly all of unrelated pairs."""

    def __init__(self, scores: Floats, accounts: int) -> None:
        self.is_known = accounts >= FEWEST_FOR_CHANCE
        if not self.is_known:
            return
        best_first = -np.sort(-scores)
        first, last = min(accounts, len(best_first) // 10), min(5 * accounts, len(best_first) // 2)
        self.rest = best_first[first:].astype(np.float64)
        high, low = self.rest[0], self.rest[last - first]
        width = max(high - low, 1e-6)
        # The rate of an exponential cut off at `width`, from its mean.
        rates = np.geomspace(0.5, 8, 200)
        means = 1 / rates - 1 / np.expm1(rates)
        rate = np.interp(-(self.rest[: last - first].mean() - low) / width, -means, rates)
        self.beyond, self.scale = (last - first) / np.expm1(rate), width / rate

    def expected(self, scores: Floats) -> NDArray[np.float64]:
        if not self.is_known:
            return np.full(len(scores), np.nan)
        excess = np.maximum(scores - self.rest[0], 0) / self.scale
        tail = self.beyond * (1 + TAIL_SHAPE * excess) ** (-1 / TAIL_SHAPE)
        return np.asarray(tail + np.searchsorted(-self.rest, -scores))

    def score_at(self, expected: NDArray[np.float64]) -> Floats:
        """The inverse of `expected`."""
        in_tail = self.rest[0] + self.scale / TAIL_SHAPE * (
            (np.maximum(expected, 1e-300) / self.beyond) ** -TAIL_SHAPE - 1
        )
        places = np.ceil(expected - self.beyond).clip(0, len(self.rest) - 1).astype(np.int64)
        return np.asarray(np.where(expected <= self.beyond, in_tail, self.rest[places]), np.float32)
