"""Habits that a reader can check by eye, for the report. The ratio is not computed from them."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from zlib import crc32

import numpy as np
import regex

from whowrote.comparison.devices import PLACEHOLDERS
from whowrote.results.explanation import Quote

USAGE_FILE = Path(__file__).with_name("usage.json")
PER = 10_000  # Rates are of uses in so many characters.
# Judgements: a habit is shown if its rates differ so many times, and by so many standard errors.
CONTRAST, SURPRISE = 2, 2.0
# A judgement: English uses its commonest words for at least this share of its words.
ENGLISH_SHARE = 0.35

PATTERNS = {
    "no space after a comma": r"(?<=\p{L}),\p{L}+",
    "no space after a full stop": r"(?<=\p{Ll}{2})\.\p{Lu}\p{Ll}+",
    "a space before a comma or full stop": r"(?<=\w) [,.](?!\w|\.)",
    "a space before a question or exclamation mark": r"(?<=\w) [?!]",
    "a space inside a bracket": r"\( (?=\w)|(?<=\w) \)",
    "two spaces after a sentence": r"[.!?]  (?=\S)",
    "a small letter after a sentence": r"(?<=\w{3})[.!?] +\p{Ll}",
    "a small letter at the start of a line": r"(?m)^\p{Ll}+",
    "no mark at the end of a line": r"(?m)\p{L}+$",
    "a blank line": r"(?<=\S)\n\n",
    "a comma": r",(?!\d)",
    "a semicolon": r"(?<=\w);(?=\s)",
    "a colon": r"(?<=\p{L}):(?=\s)",
    "a question mark": r"(?<![?!])\?(?![?!])",
    "an exclamation mark": r"(?<![?!])!(?![?!])",
    "several question or exclamation marks": r"[?!]{2,}",
    "two dots": r"(?<!\.)\.\.(?!\.)",
    "three dots": r"(?<!\.)\.{3}(?!\.)",
    "four dots or more": r"\.{4,}",
    "a dash between spaces": r"(?<=\S) - ",
    "a double hyphen": r"(?<!-)--(?!-)",
    "a hyphenated word": r"\p{L}+-\p{L}+",
    "words in brackets": r"\((?=\p{L})",
    "words in square brackets": r"\[(?=\p{L})",
    "double quotation marks": r'(?<!\S)"(?=\w)',
    "single quotation marks": r"(?<!\S)'(?=\w)",
    "an apostrophe inside a word": r"\p{L}+'\p{L}+",
    "a word in capitals": r"\b\p{Lu}{3,}\b",
    "a word between asterisks or underscores": r"(?<!\w)[*_]\p{L}+[*_]",
    "a slash between words": r"\p{L}+/\p{L}+",
    "an ampersand": r" & ",
    "a letter three times over": r"(\p{Ll})\1{2,}",
    "an emoticon with a nose": r"[:;]-[()DPp]",
    "an emoticon with no nose": r"(?<!\S)[:;][()DPp](?!\w)",
    "a hashtag": r"(?<!\S)#\p{L}\w+",
    "a number in digits": r"\b\d+\b",
    "a small “i” as a word": r"(?<!\S)i(?=[ '])",
}
_WORD = regex.compile(r"\p{L}+(?:'\p{L}+)?")


@dataclass(frozen=True)
class Use:
    count: int
    rate: float


@dataclass(frozen=True)
class Habit:
    description: str
    in_questioned: Use
    in_known: Use
    usual_rate: float  # Among the training writers.
    seen: Quote | None
    example: Quote | None


def word_key(word: str) -> str:
    return f"{crc32(word.lower().encode(errors='replace')):08x}"


class Tally:
    """Of one side's habits and words, by the keys of the table of usage."""

    def __init__(self, texts: list[str]) -> None:
        self.texts, self.size = texts, max(sum(map(len, texts)), 1)
        self.counts, self.words = Counter[str](), 0
        self.firsts: dict[str, tuple[str, int, int]] = {}
        for text in texts:
            # A mark that no pattern knows keeps the places.
            own = PLACEHOLDERS.sub(lambda found: "¤" * len(found[0]), text)
            words = [(word_key(found[0]), found) for found in _WORD.finditer(own)]
            marks = [
                (k, found) for k, rule in PATTERNS.items() for found in regex.finditer(rule, own)
            ]
            self.words += len(words)
            for key, found in words + marks:
                self.counts[key] += 1
                self.firsts.setdefault(key, (text, found.start(), found.end()))

    def use(self, key: str) -> Use:
        return Use(self.counts[key], PER * self.counts[key] / self.size)

    def quote(self, key: str) -> Quote | None:
        return Quote.at(*self.firsts[key]) if key in self.firsts else None


@cache
def usual_rates() -> dict[str, float]:
    """Of each pattern, and by their hashes, of the commonest English words."""
    return dict(json.loads(USAGE_FILE.read_bytes()))


def _excess(count: int, expected: float) -> float:
    """In standard errors of a Poisson count."""
    return float(2 * (np.sqrt(count + 0.375) - np.sqrt(expected + 0.375)))


def _habits(known: Tally, asked: Tally) -> Iterator[Habit]:
    rates = usual_rates()
    is_english = all(
        sum(side.counts[key] for key in rates.keys() - PATTERNS) > ENGLISH_SHARE * side.words
        for side in (known, asked)
    )
    for key in rates if is_english else PATTERNS:
        seen, example = asked.quote(key), known.quote(key)
        if quote := seen or example:
            word = regex.sub(r"^i\b", "I", quote.match.lower())
            name = key if key in PATTERNS else f"the word “{word}”"
            yield Habit(name, asked.use(key), known.use(key), rates[key], seen, example)


def contrast(known: list[str], questioned: list[str]) -> tuple[list[Habit], list[Habit]]:
    """What both use far more than most writers, and what one uses far more than the other."""
    ours, theirs = Tally(known), Tally(questioned)

    def likeness(habit: Habit) -> float:
        uses = (habit.in_known, ours), (habit.in_questioned, theirs)
        if any(use.rate < CONTRAST * habit.usual_rate for use, _ in uses):
            return 0
        excesses = [_excess(use.count, habit.usual_rate * side.size / PER) for use, side in uses]
        return 2 * min(excesses)

    def difference(habit: Habit) -> float:
        low, high = sorted((habit.in_known.rate, habit.in_questioned.rate))
        total = habit.in_known.count + habit.in_questioned.count
        angles = np.arcsin(
            np.sqrt([habit.in_known.count / total, ours.size / (ours.size + theirs.size)])
        )
        return float(2 * np.sqrt(total) * np.ptp(angles)) if high >= CONTRAST * low else 0

    habits = list(_habits(ours, theirs))
    unlike = [habit for habit in habits if difference(habit) >= SURPRISE]
    alike = [habit for habit in habits if likeness(habit) >= SURPRISE and habit not in unlike]
    return sorted(alike, key=likeness, reverse=True), sorted(unlike, key=difference, reverse=True)
