"""From a user's choice, such as "general+language" or "1-12,34-37", to features."""

import re
from collections.abc import Sequence
from functools import cache

from whowrote.data.errors import WhowroteError
from whowrote.features.definitions import Feature, Kind, frequency
from whowrote.features.groups import GROUPS, Vocabulary, demir

Choice = str | Sequence[str]
WORD_LABELS = {
    "function_word": Kind.PHRASE,
    "stop_word": Kind.PHRASE,
    "ending": Kind.ENDING,
    "letter": Kind.CHARACTER,
    "uncommon_bigram": Kind.BIGRAM,
}
NUMBERS = re.compile(r"\d+(-\d+)?(,\d+(-\d+)?)*")


def check_choice(choice: Choice, keywords: Sequence[str]) -> None:
    if not (isinstance(choice, str) or _are_words(choice)) or not choice:
        raise WhowroteError(f"features must be names joined by + or in a list, not {choice!r}")
    if not _are_words(keywords):
        raise WhowroteError(f"keywords must be a list of words or phrases, not {keywords!r}")


def _are_words(words: object) -> bool:
    return isinstance(words, list | tuple) and all(isinstance(w, str) and w.strip() for w in words)


def select(choice: Choice, vocabulary: Vocabulary) -> list[Feature]:
    """Each part is a group, Demir's numbers or one feature's name. Keywords are always added."""
    check_choice(choice, vocabulary.keywords)

    @cache
    def by_name() -> dict[str, Feature]:
        return {feature.name: feature for group in GROUPS.values() for feature in group(vocabulary)}

    chosen: list[Feature] = []
    parts = choice.split("+") if isinstance(choice, str) else choice
    for part in (*map(str.strip, parts), "keywords"):
        if part in GROUPS:
            chosen += GROUPS[part](vocabulary)
        elif NUMBERS.fullmatch(part.replace(" ", "")):
            chosen += _numbered(part, demir(vocabulary))
        elif part in by_name():
            chosen.append(by_name()[part])
        elif (label := part.partition(":")[0]) in WORD_LABELS and (word := part[len(label) + 1 :]):
            # A list drawn from another corpus may have words that this one's lacks.
            chosen.append(frequency(part, WORD_LABELS[label], word.split("|")))
        else:
            raise WhowroteError(
                f"no feature or group named {part!r}; the groups are {', '.join(GROUPS)}"
            )
    if not chosen:
        raise WhowroteError(f"features {choice!r} is empty here; add a group, language or keywords")
    return list({feature.name: feature for feature in chosen}.values())


def _numbered(numbers: str, table: list[Feature]) -> list[Feature]:
    chosen = []
    for span in numbers.split(","):
        first, last = int(span.split("-")[0]), int(span.split("-")[-1])
        if not 1 <= first <= last <= len(table):
            raise WhowroteError(f"features {span!r}: Demir's numbers run from 1 to {len(table)}")
        chosen += table[first - 1 : last]
    return chosen
