"""Checks on questioned text that come before any score."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from whowrote._core import screen as native
from whowrote._core.text import Texts
from whowrote.data.queries import Queries
from whowrote.data.runs import run_starts
from whowrote.ranking import Status

# Of the familiarity of known text. Keyboard noise has about a fifth of it.
LEAST_FAMILIARITY = 0.5


@dataclass(frozen=True)
class Screened:
    """Queries, less the copies that were pooled with other text, and what was found in each."""

    queries: Queries
    lengths: NDArray[np.int64]
    status: NDArray[np.uint8]
    copied: NDArray[np.bool_]

    @property
    def pooled(self) -> NDArray[np.bool_]:
        return np.diff(self.queries.starts) > 1


@dataclass(frozen=True)
class Screen:
    """Hashes of the known texts' spellings and passages."""

    spellings: NDArray[np.uint64]
    passages: NDArray[np.uint32]
    familiarity: float

    @classmethod
    def of(cls, known: Texts) -> Self:
        return cls(*native.build(known))

    def __call__(self, queries: Queries, threads: int) -> Screened:
        found = native.examine(self.spellings, self.passages, queries.texts, threads)
        copied = only_copies = found[:, -1] > 0
        sizes = np.diff(queries.starts)
        if len(sizes) != len(found):
            owners = np.repeat(np.arange(len(sizes)), sizes)
            copies = np.bincount(owners, copied, len(sizes))
            kept = np.flatnonzero(~copied | (copies == sizes)[owners])
            copied, only_copies = copies > 0, copies == sizes
            queries = Queries(queries.texts.take(kept), run_starts(owners[kept]), queries.ids)
            found = np.add.reduceat(found[kept], queries.starts[:-1], dtype=np.int64)
        lengths, words, spellings, familiar, _ = found.T
        status = np.zeros(len(sizes), np.uint8)
        status[familiar <= LEAST_FAMILIARITY * self.familiarity * spellings] = Status.UNFAMILIAR
        status[words < native.ENOUGH_WORDS] = Status.TOO_SHORT
        status[only_copies] = Status.COPY
        return Screened(queries, lengths.astype(np.int64), status, copied)
