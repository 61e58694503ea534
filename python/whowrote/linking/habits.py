"""The rare habits that two accounts share."""

import numpy as np

from whowrote._core.text import Texts
from whowrote.features.ngrams import VIEWS, Occurrences
from whowrote.linking.vectors import Vocabulary
from whowrote.results.explanation import Quote
from whowrote.results.links import SharedHabit

MOST_CHARACTERS = 20_000  # Of each account.


def shared_habits(
    vocabulary: Vocabulary, accounts: int, first: list[str], second: list[str], most: int
) -> list[SharedHabit]:
    """Rare, and used again and again by both; no two from the same place."""
    texts = [_latest(first), _latest(second)]
    found = [Occurrences.of(Texts(own), vocabulary.common_tokens, False) for own in texts]
    keys, *numbers = np.intersect1d(found[0].keys, found[1].keys, True, return_indices=True)
    users = vocabulary.users_of(keys)
    counts = np.minimum(
        *(np.diff(own.starts)[rows] for own, rows in zip(found, numbers, strict=True))
    )
    merits = np.log(accounts / users) ** 2 * np.log1p(counts)

    habits: list[SharedHabit] = []
    for best in np.argsort(-merits, kind="stable")[: 50 * most]:
        places = (
            own.places(rows[best])[0].tolist() for own, rows in zip(found, numbers, strict=True)
        )
        ours, theirs = (
            Quote.at(own[text], start, end)
            for own, (text, start, end) in zip(texts, places, strict=True)
        )
        nearby = ours.before[-4:] + ours.match + ours.after[:4]
        if not any(habit.quotes[0].match in nearby for habit in habits):
            kind, label = VIEWS[found[0].views[numbers[0][best]]], found[0].labels[numbers[0][best]]
            habits.append(SharedHabit(kind, label, int(users[best]), (ours, theirs)))
        if len(habits) == most:
            break
    return habits


def _latest(texts: list[str]) -> list[str]:
    """The newest texts, as far as MOST_CHARACTERS."""
    rooms = MOST_CHARACTERS - np.cumsum([0, *map(len, texts[:0:-1])])
    return [text[:room] for text, room in zip(texts[::-1], rooms.tolist(), strict=True) if room > 0]
