"""Accounts as sparse vectors: a row a feature, and a column an account."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import scipy.sparse
from numpy.typing import NDArray

from whowrote._core import linking as native
from whowrote.data.training import Training
from whowrote.evidence.repetition import by_writer
from whowrote.features.ngrams import VIEWS

# Chosen on twins planted in known text.
ALL_VIEWS = {"characters": 1.0, "words": 0.6, "shape": 0.5, "skeleton": 0.4}


@dataclass(frozen=True)
class Vocabulary:
    """The n-grams that two accounts or more use."""

    keys: NDArray[np.uint64]
    users: NDArray[np.int64]
    common_tokens: NDArray[np.uint32]

    @cached_property
    def _order(self) -> NDArray[np.int64]:
        return np.argsort(self.keys)

    def users_of(self, keys: NDArray[np.uint64]) -> NDArray[np.int64]:
        places = np.searchsorted(self.keys, keys, sorter=self._order)
        return np.asarray(self.users[self._order[places.clip(max=len(self.keys) - 1)]])


def compressed(values: Any, columns: Any, starts: Any, width: int) -> Any:
    """A CSR matrix. SciPy would widen all the columns to the type of `starts`."""
    starts = starts.astype(np.int32 if starts[-1] < 2**31 else np.int64)
    return scipy.sparse.csr_array((values, columns, starts), (len(starts) - 1, width))


def ngram_vectors(accounts: Training, views: dict[str, float]) -> tuple[Any, Vocabulary]:
    weights, count = [views.get(view, 0) for view in VIEWS], accounts.author_count
    found = native.vectors(accounts.texts, accounts.authors, count, weights, accounts.threads)
    vocabulary = Vocabulary(found["keys"], np.diff(found["starts"]), found["common_tokens"])
    return compressed(found["values"], found["accounts"], found["starts"], count), vocabulary


def wording_vectors(accounts: Training, fewest_users: int) -> Any:
    """The folded words and pairs of words that so many accounts use, at unit length."""
    found = native.wording(*by_writer(accounts.texts, accounts.authors), fewest_users)
    values, users = found["values"], found["accounts"]
    values /= np.sqrt(np.bincount(users, values**2).clip(1))[users]
    return compressed(values, users, found["starts"], accounts.author_count)


def thread_vectors(accounts: Training) -> Any:
    """A row an account: how its texts are spread over threads, at unit length."""
    ones = np.ones(len(accounts.topics), np.float32)
    counts = scipy.sparse.csr_array((ones, (accounts.authors, accounts.topics)))
    return scipy.sparse.csr_array(counts / np.sqrt((counts * counts).sum(axis=1))[:, None])
