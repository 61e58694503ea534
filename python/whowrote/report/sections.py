"""What a report says of one query."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from whowrote.attributor import Attributor
from whowrote.data import defaults
from whowrote.data.corpus import Corpus
from whowrote.report.passages import Passage, excerpt, left_out, shaded
from whowrote.results.comparison import Trials
from whowrote.results.explanation import Count, Explanation, Habit, Quote
from whowrote.results.remarks import Doubt, Removed, Status
from whowrote.results.validation import Validation
from whowrote.results.verification import VERDICTS, Verification

# Judgements: the habits to choose among, and how many of each kind fit a page.
HABITS_SOUGHT, HABITS_SHOWN = 40, 6
# A judgement: a habit is shown only if one side has it so many times as often as the other.
CONTRAST = 1.5
# What each guard asks, by the finding that it makes when it fails.
SCREENS = {
    Status.TOO_SHORT: "There is enough of the writer's own text.",
    Status.COPY: "It is not a copy of known text.",
    Status.UNFAMILIAR: "It is of a kind that the known texts cover.",
    Status.APART: "The population is comparable in language, genre and site.",
}
CORROBORATIONS = {
    Doubt.REPEATED_TEXT: "The likeness is not due to a signature, footer or other repeated text.",
    Doubt.FEW_HABITS: "It shows in the wording, with layout and typing settings set aside.",
    Doubt.ONE_PHRASE: "It survives the loss of its strongest passage.",
}


class Guard(NamedTuple):
    claim: str
    held: bool


@dataclass
class Section:
    row: int
    name: Any
    author: Any
    texts: int
    length: int
    reason: str | None  # Why it was not assessed.
    doubt: str | None
    ratio: float
    bounds: tuple[float, float]
    verdict: str
    removed: list[str]
    guards: list[Guard]
    validation: Validation | Trials | None = None
    likenesses: list[Habit] = field(default_factory=list)
    differences: list[Habit] = field(default_factory=list)
    subjects: list[Habit] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    strongest_passage: Quote | None = None
    rests_on: list[Habit] = field(default_factory=list)
    passages: list[Passage] = field(default_factory=list)
    is_shaded: bool = False
    is_excerpt: bool = False

    @classmethod
    def of(cls, found: Verification, row: int, name: Any, texts: int) -> "Section":
        """From the figures alone."""

        def own(values: Any) -> Any:
            return np.atleast_1d(values)[row].item()

        status = Status(own(found.status))
        if status == Status.ASSESSED:
            guards = [Guard(claim, True) for claim in SCREENS.values()]
        else:
            guards = [Guard(SCREENS[status], False)] if status in SCREENS else []
        doubt = Doubt(own(found.doubt))
        return cls(
            row=row,
            name=name,
            author=found.author,
            texts=texts,
            length=own(found.length),
            reason=status.reason,
            doubt=doubt.reason,
            ratio=own(found.log10_lr),
            bounds=found.bounds,
            verdict=VERDICTS[own(found.verdict_codes)],
            removed=[kind.reason for kind in Removed(own(found.removed))],
            guards=guards
            + ([Guard(CORROBORATIONS[doubt], False)] if doubt in CORROBORATIONS else []),
        )

    def sort_habits(self, shared: list[Habit], against: list[Habit], missing: list[Habit]) -> None:
        """Differences get as much room as likenesses, and words of the subject stand apart."""
        shared, against = (sorted(habits, key=_is_fragment) for habits in (shared, against))
        self.likenesses = [habit for habit in shared if not habit.is_subject][:HABITS_SHOWN]
        self.subjects = [habit for habit in shared if habit.is_subject][:HABITS_SHOWN]
        missing = missing[: HABITS_SHOWN // 2]
        own = [habit for habit in against if not habit.is_subject]
        self.differences = own[: HABITS_SHOWN - len(missing)] + missing

    def explain(
        self,
        model: Attributor,
        query: list[str],
        known: Corpus | None,
        false_alarm: float = defaults.FALSE_ALARM,
    ) -> "Section":
        shown = excerpt(query)
        self.is_excerpt = shown != query
        if self.reason:
            self.passages = [[(text, 0)] for text in shown if text]
            return self
        why = model.explain(shown, self.author, habits=HABITS_SOUGHT, known=known)
        self.validation = model.validation(self.length, len(query) > 1, false_alarm)
        self.passages, self.is_shaded = shaded(why), True
        # Known text may be the population's, which is never quoted.
        if why.removed and not why.removed & (Removed.PASSAGES | Removed.COPIES):
            self.left_out = left_out(shown, why.texts)
        self.sort_habits(
            list(filter(_is_the_authors, why.habits_for)),
            list(filter(_is_not_the_authors, why.habits_against)),
            why.habits_missing,
        )
        if self.ratio > 0 and not self.doubt and not self.is_excerpt:
            self._corroborate(why)
        return self

    def _corroborate(self, why: Explanation) -> None:
        if why.doubt:
            self.guards.append(Guard(CORROBORATIONS[why.doubt], False))
        else:
            self.guards += [Guard(claim, True) for claim in CORROBORATIONS.values()]
            self.strongest_passage = why.strongest_passage
            wording = filter(_is_the_authors, why.rests_on)
            self.rests_on = [habit for habit in wording if not habit.is_subject][:HABITS_SHOWN]


def _is_fragment(habit: Habit) -> bool:
    """Letters from inside a word tell a reader least."""
    before, match, after = habit.seen or ("", "", "")
    edges = (before[-1:] + match[:1], match[-1:] + after[:1])
    return match.replace(" ", "").isalpha() and any(len(e) == 2 and e.isalpha() for e in edges)


def _share(count: Count | None) -> float:
    return count.texts / count.out_of if count else 0


def _is_the_authors(habit: Habit) -> bool:
    """A weight can be positive by chance, so the counts must bear it out, where there are any."""
    own = _share(habit.in_author)
    return habit.in_author is None or (own > 0 and own >= CONTRAST * _share(habit.in_population))


def _is_not_the_authors(habit: Habit) -> bool:
    return CONTRAST * _share(habit.in_author) <= _share(habit.in_population or habit.in_questioned)
