"""`whowrote.link`."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from whowrote._core import linking as native
from whowrote.data import defaults
from whowrote.data.arguments import whole_number
from whowrote.data.columns import Column, place_among
from whowrote.data.errors import WhowroteError
from whowrote.data.queries import as_texts
from whowrote.data.runs import run_starts
from whowrote.data.training import Training
from whowrote.linking.habits import shared_habits
from whowrote.linking.neighbours import Neighbours
from whowrote.linking.space import Space
from whowrote.results.links import Copy, Links, SharedHabit

FEWEST_ACCOUNTS = 3
# Shorter texts recur by chance, and a pair is flagged once copies are this much of an account.
SHORTEST_COPY, COPIED_SHARE = 30, 0.25
MOST_SPLIT, MOST_BESIDE_SPLIT = 200, 1000


@dataclass(frozen=True)
class Search:
    """The assessed accounts, less copied text, and what was found among them."""

    names: NDArray[Any]
    accounts: Training
    min_length: int
    space: Space
    neighbours: Neighbours

    @cached_property
    def split_halves(self) -> NDArray[np.float64]:
        """For some accounts cut in two by time, the halves' expected number of chance pairs."""
        accounts, count = self.accounts, len(self.names)
        lengths = accounts.texts.visible_lengths()
        order = np.argsort(accounts.authors, kind="stable")
        starts = run_starts(accounts.authors)
        is_late = np.empty(len(order), bool)
        is_late[order] = (
            np.arange(len(order)) >= ((starts[:-1] + starts[1:]) // 2)[accounts.authors[order]]
        )
        smaller = np.minimum(
            *(np.bincount(accounts.authors, lengths * half) for half in (is_late, ~is_late))
        )
        random = np.random.default_rng(0)
        split = random.permutation(np.flatnonzero(smaller >= self.min_length))[:MOST_SPLIT]
        if len(split) == 0:
            return np.zeros(0)
        present = np.union1d(split, random.permutation(count)[:MOST_BESIDE_SPLIT])
        halves = 2 * accounts.authors + (is_late & np.isin(accounts.authors, split))
        rows = np.flatnonzero(np.isin(accounts.authors, present))
        found = Neighbours.of(Space(replace(accounts, authors=halves).take(rows)), 1)
        early = np.searchsorted(np.unique(halves[rows]), 2 * split)
        is_twin = found.accounts[early] == early[:, None] + 1
        scores = np.where(is_twin, found.scores[early], -np.inf).max(axis=1)
        return np.where(is_twin.any(axis=1), self.neighbours.by_chance(scores), np.inf)

    def texts(self) -> list[str]:
        return self.accounts.texts.as_read()

    def shared_habits(self, first: Any, second: Any, most: int) -> list[SharedHabit]:
        return shared_habits(self.space, self.texts_of(first), self.texts_of(second), most)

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
    threads: int | None = None,
) -> Links:
    """Pair each account, or only `account`, with the `top` that are nearest to it in style.

    `Links.queue` keeps the pairs that stand out. An account with fewer than `min_length`
    characters of its own, besides white space, is not assessed.
    """
    top = whole_number(top, "top", 1)
    min_length = whole_number(min_length, "min_length", 1)
    batch = as_texts(texts)
    if len(batch) == 0:
        raise WhowroteError("there are no texts to link")
    names, everyone = Training.of(batch, accounts, topics, dates, role="accounts", threads=threads)
    if account is not None:
        place_among(names, account, "account")

    lengths = everyone.texts.visible_lengths()
    sources = np.where(
        lengths >= SHORTEST_COPY, native.copies(everyone.texts, everyone.authors), -1
    )
    assessed = np.bincount(everyone.authors, lengths * (sources < 0)) >= min_length
    if assessed.sum() < FEWEST_ACCOUNTS:
        raise WhowroteError(
            f"linking needs {FEWEST_ACCOUNTS} or more accounts with {min_length} characters of "
            f"their own, and there are {assessed.sum()}; add other accounts to compare with"
        )
    own = everyone.take(np.flatnonzero((sources < 0) & assessed[everyone.authors]))
    space = Space(own)
    search = Search(names[assessed], own, min_length, space, Neighbours.of(space, top))

    copies = _copies(everyone, names, sources, lengths)
    unassessed = names[~assessed].tolist()
    if account is None:
        first, second, scores = search.neighbours.pairs(top)
    else:
        copies = [copy for copy in copies if account in copy[:2]]
        unassessed = [name for name in unassessed if name == account]
        if unassessed:
            first, second, scores = search.neighbours.pairs(0)
        else:
            place = place_among(search.names, account, "account")
            first, second, scores = search.neighbours.pairs(top, place)
    in_threads = (space.in_threads > 0).astype(np.int64)
    return Links(
        search.names[first],
        search.names[second],
        scores,
        search.neighbours.by_chance(scores),
        (in_threads[first] * in_threads[second]).sum(axis=1),
        copies,
        unassessed,
        search,
    )


def _copies(
    everyone: Training, names: NDArray[Any], sources: NDArray[np.int32], lengths: NDArray[np.int64]
) -> list[Copy]:
    rows = np.flatnonzero(sources >= 0)
    pairs, examples, pair = np.unique(
        np.stack([everyone.authors[rows], sources[rows]], axis=1),
        axis=0,
        return_index=True,
        return_inverse=True,
    )
    totals = np.bincount(everyone.authors, lengths)[pairs[:, 0]]
    flagged = np.flatnonzero(np.bincount(pair, lengths[rows]) >= COPIED_SHARE * totals)
    texts, counts = everyone.texts.take(rows[examples[flagged]]).as_read(), Counter(pair.tolist())
    found: dict[tuple[Any, ...], Copy] = {}
    for number, text in zip(flagged.tolist(), texts, strict=True):
        first, second = names[np.sort(pairs[number])].tolist()
        found.setdefault((first, second), Copy(first, second, counts[number], text))
    return sorted(found.values(), key=lambda copy: -copy.texts)
