"""A few known texts of each author, for explanations to quote and to count in."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray

from whowrote._core.text import Texts
from whowrote.data.runs import rows_by_code, run_starts

MOST_TEXTS, LONGEST = 40, 1000  # Judgements.
SEPARATOR = "\r"  # Never in a text as read.


@dataclass(frozen=True)
class Examples:
    data: NDArray[np.uint8]
    starts: NDArray[np.int64]

    @staticmethod
    def chosen_rows(authors: NDArray[np.int32]) -> NDArray[np.int64]:
        """An even sample of each author's, in order of author."""
        return np.concatenate(
            [rows[:: -(-len(rows) // MOST_TEXTS) or 1] for rows in rows_by_code(authors)]
        )

    @classmethod
    def of(cls, texts: Texts, authors: NDArray[np.int32]) -> Self:
        rows = cls.chosen_rows(authors)
        chosen = [text[:LONGEST] for text in texts.take(rows).as_read()]
        encoded = [
            SEPARATOR.join(chosen[first:end]).encode("utf-8", "surrogatepass")
            for first, end in pairwise(run_starts(authors[rows]).tolist())
        ]
        return cls(np.frombuffer(b"".join(encoded), np.uint8), np.cumsum([0, *map(len, encoded)]))

    def __len__(self) -> int:
        return len(self.starts) - 1

    def of_first(self, authors: int) -> Self:
        starts = self.starts[: authors + 1]
        return type(self)(self.data[: starts[-1]], starts)

    def by(self, author: int) -> list[str]:
        encoded = (
            self.data[slice(*self.starts[author : author + 2])].tobytes()
            if author < len(self)
            else b""
        )
        return encoded.decode("utf-8", "surrogatepass").split(SEPARATOR) if encoded else []

    def by_others(self, author: int, most: int) -> list[str]:
        """Up to `most` texts, spread evenly over the other authors."""
        others = [other for other in range(len(self)) if other != author]
        others = others[:: -(-len(others) // most) or 1]
        return [text for other in others for text in self.by(other)[-(most // len(others)) :]]
