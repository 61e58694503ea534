"""The result of `Attributor.validation`."""

from dataclasses import dataclass

from whowrote.data.display import Displayed


@dataclass(frozen=True, repr=False)
class Validation(Displayed):
    """Held-out known text, in one band of lengths."""

    shortest: int  # Characters besides white space.
    longest: int
    queries: int  # By candidates.
    stranger_queries: int
    strangers: int
    first_place: float  # The share of candidates' queries whose writer came first.
    false_alarm: float  # The rate that was asked for, at which the next three were measured.
    right_matches: float
    wrong_matches: float
    stranger_matches: float
    # Of the likelihood ratios, at all lengths. A model of format 1 did not record them.
    cllr: float | None
    same: list[float]  # Sorted log10 ratios at evenly spaced shares, for the true writer.
    different: list[float]  # For other authors.
