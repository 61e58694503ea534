"""What a method must do. Ranking, calibration, storage and reports are written on top of this."""

from dataclasses import dataclass, field, replace
from typing import Any, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from whowrote._core import Scorer
from whowrote._core.text import Texts


@dataclass(frozen=True)
class Training:
    """Known texts in time order. Authors are codes below `author_count`, each with a text."""

    texts: Texts
    authors: NDArray[np.int32]
    author_count: int
    # Texts that share a code share a thread; a text of unknown thread has a code of its own.
    topics: NDArray[np.int32]
    language: str | None
    seed: int
    threads: int

    def take(self, rows: NDArray[np.int64]) -> Self:
        """Some of the texts, with their authors and topics numbered anew, in the same order."""
        present, authors = np.unique(self.authors[rows], return_inverse=True)
        return replace(
            self,
            texts=self.texts.take(rows),
            authors=authors.astype(np.int32),
            author_count=len(present),
            topics=np.unique(self.topics[rows], return_inverse=True)[1].astype(np.int32),
        )


@dataclass(frozen=True)
class Parameters:
    """All that training learnt: JSON values, and contiguous arrays that may be memory-mapped."""

    values: dict[str, Any]
    arrays: dict[str, NDArray[Any]]


@dataclass(slots=True)
class Contribution:
    """What one feature of a query adds to an author's score."""

    kind: str
    feature: str
    weight: float
    # Where the feature occurs, if it has a place: rows of (text, start, end).
    places: NDArray[np.uint32] = field(compare=False, repr=False)


class Method(Protocol):
    """A frozen dataclass whose fields are the method's own settings, all JSON values.

    It checks them when it is made.
    """

    def train(self, training: Training) -> Parameters: ...

    def open(self, parameters: Parameters) -> Scorer:
        """The native scorer. The parameters may come from a file, so they are checked."""

    def contributions(
        self, parameters: Parameters, scorer: Scorer, texts: Texts, author: int
    ) -> list[Contribution]:
        """The features of `texts`, pooled, that count for and against `author`."""
