"""Where each n-gram of the four views occurs in some texts."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from whowrote._core import ngram
from whowrote._core.text import Texts

# The columns of `Occurrences.table`.
TEXT, START, END, PIECE = range(4)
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

    def presences(self) -> tuple[NDArray[np.uint32], NDArray[np.intp]]:
        """A row of `table` for each n-gram in each piece that holds it, and those n-grams."""
        numbers = np.repeat(np.arange(len(self.keys)), np.diff(self.starts))
        first = np.ones(len(numbers), bool)
        first[1:] = (numbers[1:] != numbers[:-1]) | (
            self.table[1:, PIECE] != self.table[:-1, PIECE]
        )
        return self.table[first], numbers[first]
