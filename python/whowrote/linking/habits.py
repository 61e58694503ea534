"""The rare habits that two accounts share."""

from typing import Any, NamedTuple

import numpy as np

from whowrote._core import ngram
from whowrote._core.text import Texts
from whowrote.explanation import Quote
from whowrote.linking.search import Search
from whowrote.methods.ngram import VIEWS

MOST_TEXTS = 300


class SharedHabit(NamedTuple):
    kind: str
    feature: str
    accounts: int  # How many in the whole dump have it.
    quotes: tuple[Quote, Quote]


def shared_habits(search: Search, first: Any, second: Any, most: int) -> list[SharedHabit]:
    """Rare, and used again and again by both; no two from the same place."""
    space, texts = search.space, [search.texts_of(name)[-MOST_TEXTS:] for name in (first, second)]
    found = [
        ngram.occurrences(Texts(own), space.common_tokens, False, labelled=True) for own in texts
    ]
    (keys, places, counts), (other_keys, other_places, other_counts) = (
        np.unique(occurrences["key"], return_index=True, return_counts=True)
        for occurrences in found
    )
    keys, ours, theirs = np.intersect1d(keys, other_keys, True, return_indices=True)
    _, shared, features = np.intersect1d(keys, space.keys, True, return_indices=True)
    ours, theirs, users = ours[shared], theirs[shared], space.users[features]
    merits = np.log(space.count / users) ** 2 * np.log1p(
        np.minimum(counts[ours], other_counts[theirs])
    )

    habits: list[SharedHabit] = []
    for best in np.argsort(-merits, kind="stable")[: 50 * most]:
        rows = places[ours[best]], other_places[theirs[best]]
        first_quote, second_quote = (
            Quote.at(own[at["text"][row]], int(at["begin"][row]), int(at["end"][row]))
            for own, at, row in zip(texts, found, rows, strict=True)
        )
        nearby = first_quote.before[-4:] + first_quote.match + first_quote.after[:4]
        if len(habits) < most and not any(habit.quotes[0].match in nearby for habit in habits):
            kind = VIEWS[ngram.LEVEL_VIEWS[found[0]["level"][rows[0]]]]
            label = found[0]["label"][rows[0]]
            habits.append(SharedHabit(kind, label, int(users[best]), (first_quote, second_quote)))
    return habits
