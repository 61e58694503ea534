"""How often `link` would find a second account, told from accounts that are cut in two by time."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from whowrote.data.runs import run_starts
from whowrote.data.training import Training
from whowrote.linking.chance import Chance
from whowrote.linking.corroboration import testify
from whowrote.linking.neighbours import Neighbours
from whowrote.linking.space import Space
from whowrote.linking.vectors import ALL_VIEWS, ngram_vectors

# Enough for a share that is good to about three points.
MOST_SPLIT, MOST_BESIDE_SPLIT = 200, 1000


def expected_of_halves(accounts: Training, chance: Chance, min_length: int) -> NDArray[np.float64]:
    """For some accounts, the expected number of chance pairs as alike as their two halves."""
    lengths = accounts.texts.visible_lengths()
    order = np.argsort(accounts.authors, kind="stable")
    starts = run_starts(accounts.authors)
    middles = (starts[:-1] + starts[1:]) // 2
    is_late = np.empty(len(order), bool)
    is_late[order] = np.arange(len(order)) >= middles[accounts.authors[order]]
    smaller = np.minimum(
        *(np.bincount(accounts.authors, lengths * half) for half in (is_late, ~is_late))
    )
    random = np.random.default_rng(0)
    split = random.permutation(np.flatnonzero(smaller >= min_length))[:MOST_SPLIT]
    if len(split) == 0 or not chance.is_known:
        return np.zeros(0)
    present = np.union1d(split, random.permutation(accounts.author_count)[:MOST_BESIDE_SPLIT])
    codes = 2 * accounts.authors + (is_late & np.isin(accounts.authors, split))
    rows = np.flatnonzero(np.isin(accounts.authors, present))
    halves = replace(accounts, authors=codes).take(rows)

    found = Neighbours.of(Space(ngram_vectors(halves, ALL_VIEWS)[0], halves), 1)
    early = np.searchsorted(np.unique(codes[rows]), 2 * split)
    is_twin = found.accounts[early] == early[:, None] + 1
    scores = np.where(is_twin, found.scores[early], -np.inf).max(axis=1)
    least = testify(halves, found, early, early + 1).least_expected()
    return np.where(is_twin.any(axis=1), np.maximum(chance.expected(scores), least), np.inf)
