"""The result of `whowrote.link`."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from whowrote.data.defaults import MOST_EXPECTED
from whowrote.data.display import Displayed
from whowrote.results.explanation import Quote

ONLY_TYPING = "only a footer, a setting, a layout or a phrase"
ONLY_WORDS = "only a subject or a vocabulary"
ONLY_KIND = "only a language, a genre or a site that few others here share"


class SharedHabit(NamedTuple):
    kind: str
    feature: str
    accounts: int  # How many in the whole dump have it.
    quotes: tuple[Quote, Quote]


class Searched(Protocol):
    """What `Links` may ask of the search that found it."""

    @property
    def names(self) -> NDArray[Any]:
        """The accounts that were compared."""

    @property
    def min_length(self) -> int: ...

    @property
    def split_halves(self) -> NDArray[np.float64]:
        """For some accounts cut in two by time, the halves' expected number of chance pairs."""

    def texts(self) -> list[str]:
        """All that was compared."""

    def texts_of(self, name: Any) -> list[str]: ...

    def shared_habits(self, first: Any, second: Any, most: int) -> list[SharedHabit]: ...


class Copy(NamedTuple):
    """Two accounts that posted the same text: spam, a bot or a quotation, and not shared style."""

    first: Any
    second: Any
    texts: int
    example: str


class Trait(NamedTuple):
    """Two accounts that would stand out, but that are alike in one thing only."""

    first: Any
    second: Any
    reason: str  # What they share.


@dataclass(frozen=True, eq=False, repr=False)
class Links(Displayed):
    """One row a pair of accounts, best first."""

    first: NDArray[Any]
    second: NDArray[Any]
    scores: NDArray[np.float32]
    expected: NDArray[np.float64]  # How many unrelated pairs would score as high; NaN if unknown.
    shared_threads: NDArray[np.int64]
    copies: list[Copy]
    traits: list[Trait]
    not_assessed: list[Any]  # Accounts with too little text of their own.
    search: Searched

    def __len__(self) -> int:
        return len(self.scores)

    def queue(self, most_expected: float = MOST_EXPECTED) -> Self:
        """Only the pairs that stand out."""
        rows = self.expected <= most_expected
        columns = ("first", "second", "scores", "expected", "shared_threads")
        return replace(self, **{name: getattr(self, name)[rows] for name in columns})

    def recall(self, most_expected: float = MOST_EXPECTED) -> float:
        """The share of accounts whose own two halves, split in time, would make that queue."""
        halves = self.search.split_halves
        return float(np.mean(halves <= most_expected)) if len(halves) else np.nan

    @cached_property
    def groups(self) -> list[list[Any]]:
        """The sets of accounts that the pairs join, largest first."""
        from scipy.sparse import coo_array
        from scipy.sparse.csgraph import connected_components

        names, ends = np.unique(np.concatenate([self.first, self.second]), return_inverse=True)
        edges = coo_array((np.ones(len(self)), np.split(ends, 2)), shape=(len(names),) * 2)
        count, labels = connected_components(edges, directed=False)
        return sorted(
            (names[labels == label].tolist() for label in range(count)), key=len, reverse=True
        )
