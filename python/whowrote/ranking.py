"""The result of `Attributor.rank`."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from whowrote.results.remarks import Status as Status


@dataclass(frozen=True, eq=False)
class Ranking:
    """One row a query. Tables are queries x top, best first; ties go to the earlier author."""

    ids: NDArray[Any]
    classes: NDArray[Any] = field(repr=False)
    indices: NDArray[np.int32]  # Into `classes`.
    scores: NDArray[np.float32]
    probabilities: NDArray[np.float32]
    unknown: NDArray[np.float32]
    matched: NDArray[np.bool_]  # Whether first place is a match.
    shortlist: NDArray[np.int32]
    status: NDArray[np.uint8]
    copied: NDArray[np.bool_]  # Whether any of the query's texts is a copy of known text.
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
        matches = self.classes.astype(object)[self.indices[:, 0]]
        matches[~self.matched] = None
        return matches

    @cached_property
    def assessed(self) -> NDArray[np.bool_]:
        return np.asarray(self.status == Status.ASSESSED)
