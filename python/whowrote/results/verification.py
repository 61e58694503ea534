"""The result of `Attributor.verify`."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from whowrote.data.display import Displayed
from whowrote.results.remarks import Removed, Status, note

# The verbal scale of the ENFSI Guideline for Evaluative Reporting (2015), mirrored below 1:
# the log10 ratio at which each step starts.
SCALE_NAME = "ENFSI"
SCALE = (
    (0.0, "no"),
    (float(np.log10(2)), "weak"),
    (1.0, "moderate"),
    (2.0, "moderately strong"),
    (3.0, "strong"),
    (4.0, "very strong"),
    (6.0, "extremely strong"),
)
VERDICTS = (
    *(f"{strength} support for another author" for _, strength in SCALE[:0:-1]),
    "no support either way",
    *(f"{strength} support for this author" for _, strength in SCALE[1:]),
    "not assessed",
)


def verdict_codes(log10_lr: Any) -> NDArray[np.intp]:
    """Places in `VERDICTS`."""
    ratio = np.nan_to_num(log10_lr)
    step = np.searchsorted([start for start, _ in SCALE[1:]], np.abs(ratio), side="right")
    return np.asarray(len(SCALE) - 1 + np.where(ratio < 0, -step, step))


@dataclass(frozen=True, eq=False, repr=False)
class Verification(Displayed):
    """Evidence for one author against another from the same population.

    With `each` or `groups`, the fields from `log10_lr` on are arrays, one entry a query.
    """

    author: Any
    bounds: tuple[float, float]  # The least and greatest log10_lr that validation supports.
    log10_lr: Any  # NaN where not assessed.
    score: Any
    status: Any
    removed: Any  # Flags of `Removed`.
    doubt: Any  # Codes of `Doubt`.
    length: Any
    ids: Any  # The text's position, or its group.

    @property
    def copied(self) -> Any:
        """Whether any text is a copy of known text, or holds a passage of it."""
        return self.removed & int(Removed.COPIES | Removed.PASSAGES) > 0

    @property
    def notes(self) -> Any:
        """Why the text was not assessed, or its ratio fell, and what was left out."""
        return np.frompyfunc(note, 3, 1)(self.status, self.removed, self.doubt)

    @property
    def assessed(self) -> Any:
        return self.status == Status.ASSESSED

    @cached_property
    def verdict_codes(self) -> NDArray[np.intp]:
        """Places in `VERDICTS`."""
        return np.where(self.assessed, verdict_codes(self.log10_lr), len(VERDICTS) - 1)

    @property
    def verdict(self) -> Any:
        """The ratio in words."""
        return np.array(VERDICTS, dtype=object)[self.verdict_codes]
