"""The result of `Attributor.verify`."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from whowrote.results.remarks import Status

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


@dataclass(frozen=True, eq=False)
class Verification:
    """Evidence for one author against another from the same population.

    With `each=True` the last five fields are arrays, one entry a text; otherwise single values.
    """

    author: Any
    bounds: tuple[float, float]  # The least and greatest log10_lr that validation supports.
    log10_lr: Any  # NaN where not assessed.
    score: Any
    status: Any
    copied: Any
    length: Any

    @property
    def assessed(self) -> Any:
        return self.status == Status.ASSESSED

    @cached_property
    def verdict_codes(self) -> NDArray[np.intp]:
        """Places in `VERDICTS`."""
        ratio = np.nan_to_num(self.log10_lr)
        step = np.searchsorted([start for start, _ in SCALE[1:]], np.abs(ratio), side="right")
        codes = len(SCALE) - 1 + np.where(ratio < 0, -step, step)
        return np.where(self.assessed, codes, len(VERDICTS) - 1)

    @property
    def verdict(self) -> Any:
        """The ratio in words."""
        return np.array(VERDICTS, dtype=object)[self.verdict_codes]
