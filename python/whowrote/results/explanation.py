"""The result of `Attributor.explain`."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from whowrote.data.display import Displayed
from whowrote.results.remarks import Doubt, Removed

CONTEXT = 40
Places = NDArray[np.uint32]  # Rows of (text, start, end).


@dataclass(slots=True)
class Contribution:
    """What one feature of a query adds to an author's score."""

    kind: str
    feature: str
    weight: float
    places: Places = field(compare=False, repr=False)  # Where it occurs, if it has a place.


class Quote(NamedTuple):
    """A habit where it occurs, with the text around it."""

    before: str
    match: str
    after: str

    @classmethod
    def at(cls, text: str, start: int, end: int) -> "Quote":
        """The context is cut between words, where it has any."""
        first, last = max(0, start - CONTEXT), end + CONTEXT
        if first > 0:
            first = max(text.find(" ", first - 1, start) + 1, first)
        if last < len(text) and (space := text.rfind(" ", end, last + 1)) >= 0:
            last = space
        before = "…" * (first > 0) + text[first:start]
        return cls(before, text[start:end], text[end:last] + "…" * (last < len(text)))


class Span(NamedTuple):
    """A run of `Explanation.texts[text]` between spaces, and its share of the score."""

    text: int
    start: int
    end: int
    weight: float


class Count(NamedTuple):
    """How many texts have a habit."""

    texts: int
    out_of: int


@dataclass(frozen=True)
class Habit:
    kind: str
    feature: str
    weight: float
    seen: Quote | None  # In the questioned text.
    examples: list[Quote]  # In the known texts of the author whom it favours.
    description: str  # In plain words.
    is_subject: bool  # A word of the subject, which anyone writing on it would use.
    # None where the habit has no place, or there are no texts to count in. The last two count in
    # samples of up to 40 of the author's texts, and 300 of everyone else's.
    in_questioned: Count | None
    in_author: Count | None
    in_population: Count | None


@dataclass(frozen=True, repr=False)
class Explanation(Displayed):
    author: Any
    rival: Any  # If not None, scores and weights are the author's less the rival's.
    score: float
    texts: list[str]  # As they were judged: prepared, and without repeated or known text.
    contributions: list[Contribution]  # Strongest first.
    spans: list[Span]
    habits_for: list[Habit]
    habits_against: list[Habit]
    habits_missing: list[Habit]  # The author's usual ones that the questioned text lacks.
    removed: Removed
    # The guards' findings for this author, whether or not a match was near.
    is_apart: bool  # The author has no comparable population.
    doubt: Doubt  # NONE if the wording still points to the author without `strongest_passage`.
    support: float  # How far it does so beyond what a match needs, in standard deviations.
    strongest_passage: Quote | None
    rests_on: list[Habit]  # The habits of wording outside that passage.
