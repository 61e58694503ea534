"""Chooses the habits that an explanation shows, and counts them in known text."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice

import numpy as np

from whowrote._core.text import Texts
from whowrote.features.descriptions import describe
from whowrote.model import Model
from whowrote.model.examples import Examples
from whowrote.results.explanation import Contribution, Count, Habit, Places, Quote

# These are judgements.
MOST_QUOTES, POPULATION_TEXTS = 2, 300
# A habit is a word of the subject if it holds so many letters of a word that is not among so many
# commonest words and pairs.
SUBJECT_LETTERS, COMMON_HABITS = 3, 400
# A habit is usual in this share of the author's texts, and so many times the population's share.
USUAL_SHARE, USUAL_FACTOR, MOST_USUAL = 0.4, 2, 200

Place = tuple[int, int, int]  # A text, and a start and end in it.


def _overlap(one: Place, other: Place) -> bool:
    return one[0] == other[0] and one[1] < other[2] and other[1] < one[2]


def _apart(contributions: Iterable[Contribution], taken: list[Place]) -> Iterator[Contribution]:
    """Those that overlap neither what is taken nor each other."""
    for contribution in contributions:
        if len(contribution.places):
            text, start, end = contribution.places[0].tolist()
            if start == end or any(_overlap((text, start, end), place) for place in taken):
                continue
            taken.append((text, start, end))
        yield contribution


def _count(places: Places, texts: list[str]) -> Count | None:
    return Count(len(np.unique(places[:, 0])), len(texts)) if texts else None


class HabitFinder:
    def __init__(
        self, model: Model, texts: list[str], examples: Examples | None, author: int, most: int
    ) -> None:
        self.model, self.texts, self.author, self.most = model, texts, author, most
        self.examples = examples if most else None
        self.own = self._known(author)
        self.others = self.examples.by_others(author, POPULATION_TEXTS) if self.examples else []

    def strongest(self, contributions: list[Contribution], owner: int | None) -> list[Habit]:
        """With examples by `owner`, if there is one."""
        return self._habits(list(islice(_apart(contributions, []), self.most)), owner)

    def wording_outside(self, contributions: list[Contribution], passage: Place) -> list[Habit]:
        wording = (
            c
            for c in contributions
            if c.kind != "characters"
            and c.kind != "shape"
            and re.search(r"[^\W\d]", c.feature)
            and self._is_wording(c)
            and not any(_overlap(place, passage) for place in c.places[:MOST_USUAL].tolist())
        )
        return self._habits(list(islice(_apart(wording, []), self.most)), self.author)

    def _is_wording(self, contribution: Contribution) -> bool:
        """Whether the guards count its words, as they do no tag, name or damaged word."""
        for text, start, end in contribution.places[:1].tolist():
            first = max(start - 40, 0)
            held = [
                word[0]
                for word in re.finditer(
                    r"[\u2e80-\u9fff]|[^\s\u2e80-\u9fff]+", self.texts[text][first : end + 40]
                )
                if first + word.start() < end and start < first + word.end()
            ]
            [words] = Texts([" ".join(held)]).folded_words()
            return self.model.pipeline.are_wording(words, self.author)
        return False

    def missing(self, present: list[Contribution]) -> list[Habit]:
        if not self.own or not self.others:
            return []
        model, seen = self.model, {(c.kind, c.feature) for c in present}
        least = max(USUAL_SHARE * len(self.own), 2)
        usual = [
            c
            for c in model.method.contributions(
                model.parameters, model.scorer, Texts(self.own), self.author
            )
            if c.weight > 0
            and len(c.places) >= least
            and (c.kind, c.feature) not in seen
            and len(np.unique(c.places[:, 0])) >= least
        ]
        usual = sorted(usual, key=lambda c: -c.weight)[:MOST_USUAL]
        distinctive = (
            c
            for c, places in zip(usual, self._locate(self.others, usual), strict=True)
            if len(np.unique(c.places[:, 0])) / len(self.own)
            >= USUAL_FACTOR * len(np.unique(places[:, 0])) / len(self.others)
            and not self._is_subject(c, self.own)
        )
        chosen = islice(_apart(distinctive, []), self.most)
        return self._habits(
            [Contribution(c.kind, c.feature, 0, c.places[:0]) for c in chosen], self.author, True
        )

    def _known(self, author: int | None) -> list[str]:
        return self.examples.by(author) if self.examples and author is not None else []

    def _locate(self, texts: list[str], features: list[Contribution]) -> list[Places]:
        return self.model.method.locate(
            self.model.parameters, Texts(texts if features else []), features
        )

    def _habits(
        self, chosen: list[Contribution], owner: int | None, absent: bool = False
    ) -> list[Habit]:
        quoted = self._known(owner)
        found = (self._locate(texts, chosen) for texts in (quoted, self.own, self.others))
        habits = []
        for c, in_quoted, in_own, in_others in zip(chosen, *found, strict=True):
            firsts = in_quoted[np.unique(in_quoted[:, 0], return_index=True)[1][:MOST_QUOTES]]
            seen = [
                Quote.at(self.texts[text], start, end) for text, start, end in c.places[:1].tolist()
            ]
            has_place = absent or bool(seen)
            habits.append(
                Habit(
                    kind=c.kind,
                    feature=c.feature,
                    weight=c.weight,
                    seen=seen[0] if seen else None,
                    examples=[
                        Quote.at(quoted[text], start, end) for text, start, end in firsts.tolist()
                    ],
                    description=describe(c.kind, c.feature),
                    is_subject=self._is_subject(c, self.texts),
                    in_questioned=_count(c.places, self.texts) if has_place else None,
                    in_author=_count(in_own, self.own) if has_place else None,
                    in_population=_count(in_others, self.others) if has_place else None,
                )
            )
        return habits

    @cached_property
    def _common_words(self) -> set[int]:
        return self.model.guards.commonest_words(COMMON_HABITS)

    def _is_subject(self, contribution: Contribution, texts: list[str]) -> bool:
        if contribution.kind not in ("words", "characters") or len(contribution.places) == 0:
            return False
        text, start, end = contribution.places[0].tolist()
        first = max(start - 40, 0)
        for word in re.finditer(
            r"[\u2e80-\u9fff]|[^\W\d\u2e80-\u9fff]+(?:['’][^\W\d]+)*", texts[text][first : end + 40]
        ):
            held = min(first + word.end(), end) - max(first + word.start(), start)
            is_unspaced = "\u2e80" <= word[0][0] <= "\u9fff"
            if held >= (1 if is_unspaced else SUBJECT_LETTERS):
                [hashes] = Texts([word[0]]).folded_words()
                if not self._common_words.issuperset(hashes):
                    return True
        return False
