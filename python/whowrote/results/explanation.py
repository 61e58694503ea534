"""The result of `Attributor.explain`."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

CONTEXT = 40


@dataclass(slots=True)
class Contribution:
    """What one feature of a query adds to an author's score."""

    kind: str
    feature: str
    weight: float
    # Where the feature occurs, if it has a place: rows of (text, start, end).
    places: NDArray[np.uint32] = field(compare=False, repr=False)


class Quote(NamedTuple):
    """A habit where it occurs, with the text around it."""

    before: str
    match: str
    after: str

    @classmethod
    def at(cls, text: str, start: int, end: int) -> "Quote":
        first, last = max(0, start - CONTEXT), end + CONTEXT
        before = "…" * (first > 0) + text[first:start]
        return cls(before, text[start:end], text[end:last] + "…" * (last < len(text)))


class Span(NamedTuple):
    """A run of `Explanation.texts[text]` between spaces, and its share of the score."""

    text: int
    start: int
    end: int
    weight: float


@dataclass(frozen=True)
class Habit:
    kind: str
    feature: str
    weight: float
    seen: Quote | None  # In the questioned text.
    examples: list[Quote]  # In the known texts of the author whom it favours.


@dataclass(frozen=True)
class Explanation:
    author: Any
    rival: Any  # If not None, scores and weights are the author's less the rival's.
    score: float
    texts: list[str]  # As read: NFC, with LF line ends.
    contributions: list[Contribution]  # Strongest first.
    spans: list[Span]
    habits_for: list[Habit]
    habits_against: list[Habit]
