"""What is said of a query besides its figures."""

from enum import IntEnum


class Status(IntEnum):
    """Whether a query was assessed, and if not, why."""

    ASSESSED = 0
    TOO_SHORT = 1
    UNFAMILIAR = 2
    COPY = 3
    UNCALIBRATED = 4

    @property
    def reason(self) -> str | None:
        return _REASONS[self]


_REASONS = (
    None,
    "too little text",
    "unlike any known text",
    "a copy of known text",
    "too little known text to calibrate",
)
