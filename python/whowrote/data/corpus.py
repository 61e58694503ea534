"""Messages and what is known about each."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from whowrote.data.columns import as_list
from whowrote.data.display import Displayed


@dataclass(frozen=True, repr=False)
class Corpus(Displayed):
    """Parallel lists, one entry a message. A column that the source lacks is None."""

    texts: list[str]
    authors: list[Any] | None = None
    ids: list[Any] | None = None
    topics: list[Any] | None = None
    dates: list[Any] | None = None

    def __post_init__(self) -> None:
        """Takes any columns that `fit` takes."""
        for name, column in vars(self).items():
            if column is not None:
                length = None if name == "texts" else len(self.texts)
                object.__setattr__(self, name, as_list(column, name, length))

    def __len__(self) -> int:
        return len(self.texts)

    def take(self, rows: Iterable[int]) -> "Corpus":
        chosen = list(rows)
        columns: list[Any] = [
            None if column is None else [column[row] for row in chosen]
            for column in vars(self).values()
        ]
        return Corpus(*columns)
