"""A few known texts of each author, kept in the model for explanations to quote."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from whowrote.data.runs import rows_by_code

MOST_TEXTS, LONGEST = 40, 1000
SEPARATOR = "\r"  # Never in a text as read.


@dataclass(frozen=True)
class Examples:
    data: NDArray[np.uint8]
    starts: NDArray[np.int64]

    @classmethod
    def of(cls, texts: list[str], authors: NDArray[np.int32]) -> Self:
        histories = rows_by_code(authors)
        encoded = [
            SEPARATOR.join(
                texts[row][:LONGEST] for row in rows[:: -(-len(rows) // MOST_TEXTS)].tolist()
            ).encode("utf-8", "surrogatepass")
            for rows in histories
        ]
        return cls(np.frombuffer(b"".join(encoded), np.uint8), np.cumsum([0, *map(len, encoded)]))

    def by(self, author: int) -> list[str]:
        encoded = self.data[self.starts[author] : self.starts[author + 1]].tobytes()
        return encoded.decode("utf-8", "surrogatepass").split(SEPARATOR)
