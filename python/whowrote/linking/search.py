"""`whowrote.link`."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from whowrote.data import defaults
from whowrote.data.arguments import flag, whole_number
from whowrote.data.columns import Column, place_among
from whowrote.data.errors import WhowroteError
from whowrote.data.progress import working
from whowrote.data.queries import as_texts
from whowrote.data.training import Training
from whowrote.evidence import repetition
from whowrote.evidence.guards import own_words
from whowrote.linking.chance import Chance
from whowrote.linking.copies import copied_pairs, other_posters
from whowrote.linking.corroboration import MOST_DOUBTED, testify
from whowrote.linking.habits import shared_habits
from whowrote.linking.halves import expected_of_halves
from whowrote.linking.neighbours import Neighbours
from whowrote.linking.space import Space
from whowrote.linking.vectors import ALL_VIEWS, Vocabulary, ngram_vectors, thread_vectors
from whowrote.results.links import Links, SharedHabit, Trait

FEWEST_ACCOUNTS = 3


@dataclass(frozen=True)
class Search:
    """The assessed accounts' own prose, and what was found among them."""

    names: NDArray[Any]
    accounts: Training
    min_length: int
    vocabulary: Vocabulary
    neighbours: Neighbours
    chance: Chance
    traits: list[Trait]

    @cached_property
    def split_halves(self) -> NDArray[np.float64]:
        return expected_of_halves(self.accounts, self.chance, self.min_length)

    def texts(self) -> list[str]:
        return self.accounts.texts.as_read()

    def shared_habits(self, first: Any, second: Any, most: int) -> list[SharedHabit]:
        texts = self.texts_of(first), self.texts_of(second)
        return shared_habits(self.vocabulary, len(self.names), *texts, most)

    def texts_of(self, name: Any) -> list[str]:
        account = int(np.searchsorted(self.names, name))
        return self.accounts.texts.take(np.flatnonzero(self.accounts.authors == account)).as_read()


def link(
    texts: Column,
    accounts: Column,
    top: int = defaults.TOP,
    *,
    topics: Column | None = None,
    dates: Column | None = None,
    account: Any = None,
    min_length: int = defaults.SHORTEST_ACCOUNT,
    keep_quotes: bool = False,
    threads: int | None = None,
) -> Links:
    """Pair each account, or only `account`, with the `top` that are nearest to it in style.

    `Links.queue` keeps the pairs that stand out. An account with fewer than `min_length`
    characters of its own, besides white space, is not assessed.
    """
    top = whole_number(top, "top", 1)
    min_length = whole_number(min_length, "min_length", 1)
    keep_quotes = flag(keep_quotes, "keep_quotes")
    batch = as_texts(texts)
    if len(batch) == 0:
        raise WhowroteError("there are no texts to link")
    names, given = Training.of(batch, accounts, topics, dates, role="accounts", threads=threads)
    if account is not None:
        place_among(names, account, "account")
    with working(f"Comparing {len(names):,} accounts"):
        copies = copied_pairs(given, names)
        own, assessed = _own_prose(given, keep_quotes, min_length)
        search = _search(names[assessed], own, min_length, top)

    traits, unassessed = search.traits, names[~assessed].tolist()
    if account is None:
        first, second, scores = search.neighbours.pairs(top)
    else:
        copies = [copy for copy in copies if account in (copy.first, copy.second)]
        traits = [trait for trait in traits if account in (trait.first, trait.second)]
        unassessed = [name for name in unassessed if name == account]
        if unassessed:
            first, second, scores = search.neighbours.pairs(0)
        else:
            place = place_among(search.names, account, "account")
            first, second, scores = search.neighbours.pairs(top, place)
    in_threads = (thread_vectors(own) > 0).astype(np.int64)
    return Links(
        search.names[first],
        search.names[second],
        scores,
        search.chance.expected(scores),
        (in_threads[first] * in_threads[second]).sum(axis=1),
        copies,
        traits,
        unassessed,
        search,
    )


def _own_prose(
    given: Training, keep_quotes: bool, min_length: int
) -> tuple[Training, NDArray[np.bool_]]:
    """The accounts that have enough text of their own, with only that text, and which they are."""
    prepared = own_words(given, keep_quotes)[0]
    found = repetition.without_boilerplate(prepared.texts, prepared.authors, prepared.threads)
    prose = repetition.with_texts(prepared, found.texts)
    is_own = other_posters(prose) < 0
    assessed = np.bincount(prose.authors, prose.texts.visible_lengths() * is_own) >= min_length
    if assessed.sum() < FEWEST_ACCOUNTS:
        raise WhowroteError(
            f"linking needs {FEWEST_ACCOUNTS} or more accounts with {min_length} characters of "
            f"their own, and there are {assessed.sum()}; add other accounts to compare with"
        )
    return prose.take(np.flatnonzero(is_own & assessed[prose.authors])), assessed


def _search(names: NDArray[Any], accounts: Training, min_length: int, top: int) -> Search:
    vectors, vocabulary = ngram_vectors(accounts, ALL_VIEWS)
    space = Space(vectors, accounts)
    del vectors
    neighbours = Neighbours.of(space, top)
    del space
    first, second, scores = neighbours.pairs()
    chance, traits = Chance(np.append(scores, neighbours.missed), len(names)), []
    if chance.is_known:
        expected = chance.expected(scores)
        count = np.count_nonzero(expected < MOST_DOUBTED)
        first, second, expected = first[:count], second[:count], expected[:count]
        testimony = testify(accounts, neighbours, first, second)
        least, reasons = testimony.least_expected(), testimony.reasons()
        neighbours = neighbours.capped(first, second, chance.score_at(least))
        fallen = (expected <= defaults.MOST_EXPECTED) & (least > defaults.MOST_EXPECTED)
        ours, theirs = names[first].tolist(), names[second].tolist()
        traits = [Trait(ours[n], theirs[n], reasons[n]) for n in np.flatnonzero(fallen).tolist()]
    return Search(names, accounts, min_length, vocabulary, neighbours, chance, traits)
