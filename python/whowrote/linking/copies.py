"""Text that several accounts posted."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from whowrote._core import linking as native
from whowrote.data.training import Training
from whowrote.results.links import Copy

# Judgements. Shorter texts recur by chance, and a pair is listed once copies are this much of an
# account.
SHORTEST_COPY, COPIED_SHARE = 30, 0.25


def other_posters(accounts: Training) -> NDArray[np.int32]:
    """For each text, another account that posted it or most of it, or -1."""
    is_long = accounts.texts.visible_lengths() >= SHORTEST_COPY
    return np.where(is_long, native.copies(accounts.texts, accounts.authors), -1)


def copied_pairs(accounts: Training, names: NDArray[Any]) -> list[Copy]:
    others, lengths = other_posters(accounts), accounts.texts.visible_lengths()
    rows = np.flatnonzero(others >= 0)
    pairs, examples, pair, counts = np.unique(
        np.stack([accounts.authors[rows], others[rows]], axis=1),
        axis=0,
        return_index=True,
        return_inverse=True,
        return_counts=True,
    )
    totals = np.bincount(accounts.authors, lengths)[pairs[:, 0]]
    # In NumPy 2.0.0 alone, `pair` is a column.
    listed = np.flatnonzero(np.bincount(pair.ravel(), lengths[rows]) >= COPIED_SHARE * totals)
    texts = accounts.texts.take(rows[examples[listed]]).as_read()
    found: dict[tuple[Any, ...], Copy] = {}
    for number, text in zip(listed.tolist(), texts, strict=True):
        first, second = names[np.sort(pairs[number])].tolist()
        found.setdefault((first, second), Copy(first, second, int(counts[number]), text))
    return sorted(found.values(), key=lambda copy: -copy.texts)
