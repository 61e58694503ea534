"""The result of `Attributor.rank`."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from whowrote.data.display import Displayed
from whowrote.results.remarks import Removed, note
from whowrote.results.remarks import Status as Status


@dataclass(frozen=True, eq=False, repr=False)
class Ranking(Displayed):
    """One row a query. Tables are queries x top, best first; ties go to the earlier author."""

    ids: NDArray[Any]
    classes: NDArray[Any]  # The suspects.
    indices: NDArray[np.int32]  # Into `classes`.
    scores: NDArray[np.float32]
    probabilities: NDArray[np.float32]
    unknown: NDArray[np.float32]
    matched: NDArray[np.bool_]  # Whether first place is a match.
    shortlist: NDArray[np.int32]
    status: NDArray[np.uint8]
    removed: NDArray[np.uint8]  # Flags of `Removed`.
    doubt: NDArray[np.uint8]  # Codes of `Doubt`.
    lengths: NDArray[np.int64]  # Characters besides white space.
    false_alarm: float
    coverage: float
    stranger_prior: float

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def authors(self) -> NDArray[Any]:
        return self.classes[self.indices]

    @cached_property
    def matches(self) -> NDArray[np.object_]:
        """The matched author, or None."""
        matches = self.classes[self.indices[:, 0]].astype(object, copy=False)
        matches[~self.matched] = None
        return matches

    @cached_property
    def assessed(self) -> NDArray[np.bool_]:
        return np.asarray(self.status == Status.ASSESSED)

    @cached_property
    def copied(self) -> NDArray[np.bool_]:
        """Whether any of the query's texts is a copy of known text, or holds a passage of it."""
        return np.asarray(self.removed & int(Removed.COPIES | Removed.PASSAGES) > 0)

    @cached_property
    def notes(self) -> list[str | None]:
        """Why a query was not assessed, or a match fell, and what was left out."""
        return list(map(note, self.status.tolist(), self.removed.tolist(), self.doubt.tolist()))
