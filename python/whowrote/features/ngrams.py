"""Where each n-gram of the four views occurs in some texts."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from whowrote._core import ngram
from whowrote._core.text import Texts

# The columns of `Occurrences.table`.
TEXT, START, END, PIECE, HAS_NEW_CONTEXT = range(5)
VIEWS = ("characters", "words", "shape", "skeleton")


@dataclass(frozen=True)
class Occurrences:
    """The first three have one entry for each distinct n-gram."""

    keys: NDArray[np.uint64]
    views: NDArray[np.uint8]
    labels: list[str]
    starts: NDArray[np.int64]  # Into `table`.
    table: NDArray[np.uint32]

    @classmethod
    def of(cls, texts: Texts, common_tokens: NDArray[np.uint32], topic_blind: bool) -> Self:
        return cls(**ngram.occurrences(texts, common_tokens, topic_blind))

    def places(self, number: int) -> NDArray[np.uint32]:
        return self.table[self.starts[number] : self.starts[number + 1], :PIECE]

    def counted(self, once: bool = False) -> tuple[NDArray[np.uint32], NDArray[np.intp]]:
        """The rows of `table` that a score counts, and their n-grams.

        An n-gram counts for each context that it ends in a piece, or else `once` in the piece.
        """
        numbers = np.repeat(np.arange(len(self.keys)), np.diff(self.starts))
        counts = self.table[:, HAS_NEW_CONTEXT] > 0
        if once:
            counts[1:] = (np.diff(numbers) != 0) | (np.diff(self.table[:, PIECE]) != 0)
        return self.table[counts], numbers[counts]
