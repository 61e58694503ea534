"""Accounts as vectors, and their similarities a block at a time."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
import scipy.sparse
from numpy.typing import NDArray

from whowrote._core import linking as native
from whowrote.data.training import Training

Floats = NDArray[np.float32]
Rows = NDArray[np.int64]

# The accounts that stand for all in centring, whitening and standardising.
MOST_REFERENCES = 1200
MOST_COMPONENTS, ACCOUNTS_PER_COMPONENT = 64, 10
# An account's twins must not widen the spread that they are to stand out of.
MOST_TWINS = 3
# A feature that this share of accounts use is multiplied faster as a dense column.
DENSE_SHARE = 0.12
BLOCK_CELLS = 8_000_000


def blocks(count: int, width: int) -> list[Rows]:
    return np.array_split(np.arange(count), -(-count * width // BLOCK_CELLS))


def thread_vectors(accounts: Training) -> Any:
    """How each account's texts are spread over threads, at unit length."""
    ones = np.ones(len(accounts.topics), np.float32)
    counts = scipy.sparse.csr_array((ones, (accounts.authors, accounts.topics)))
    return scipy.sparse.csr_array(counts / np.sqrt((counts * counts).sum(axis=1))[:, None])


class Space:
    """Cosines of the four views, less what many accounts share and what sharing a thread explains,
    and standardised for each account."""

    def __init__(self, accounts: Training) -> None:
        self.count, self.threads = accounts.author_count, accounts.threads
        found = native.vectors(accounts.texts, accounts.authors, self.count, self.threads)
        self.keys, self.common_tokens = found["keys"], found["common_tokens"]
        self.users = np.diff(found["starts"])
        starts = found["starts"].astype(np.int32 if found["starts"][-1] < 2**31 else np.int64)
        by_feature = scipy.sparse.csr_array(
            (found["values"], found["accounts"], starts), (len(self.keys), self.count)
        )
        is_dense = self.users > max(DENSE_SHARE * self.count, 8)
        self.dense = by_feature[is_dense].T.toarray()
        self.sparse = by_feature[~is_dense].T.tocsr()
        del found, by_feature
        self.in_threads = thread_vectors(accounts)
        self.thread_effect = 0.0
        self.factors, self.factor_signs = (
            np.zeros((self.count, 0), np.float32),
            np.zeros(0, np.float32),
        )

        # The busiest accounts are described best.
        sizes = np.bincount(accounts.authors, accounts.texts.lengths())
        busiest = np.argsort(-sizes, kind="stable")[: 4 * MOST_REFERENCES]
        self._learn(np.sort(busiest[:: -(-len(busiest) // MOST_REFERENCES)]))

    @cached_property
    def key_order(self) -> Rows:
        return np.argsort(self.keys)

    def _products_with(self, columns: Rows | slice) -> Callable[[Rows], Floats]:
        dense, factors = self.dense[columns].T, (self.factors[columns] * self.factor_signs).T
        sparse = native.Csr(self.sparse[columns].T.tocsr())
        threads = native.Csr((self.in_threads[columns].T * -self.thread_effect).tocsr())

        def products(rows: Rows) -> Floats:
            table: Floats = self.dense[rows] @ dense
            table += self.factors[rows] @ factors
            native.add_product(native.Csr(self.sparse[rows]), sparse, table, self.threads)
            if self.thread_effect:
                native.add_product(native.Csr(self.in_threads[rows]), threads, table, self.threads)
            return table

        return products

    def _learn(self, references: Rows) -> None:
        products = self._products_with(references)
        table = np.concatenate(
            [products(rows) for rows in blocks(self.count, self.dense.shape[1] + 1)]
        )
        count = min(MOST_COMPONENTS, len(references) // ACCOUNTS_PER_COMPONENT)
        means = table.mean(axis=1)
        # Centring a handful of accounts would make any two alike that differ from the rest.
        shifts = (means - means[references].mean() / 2) * (count > 0)
        table -= shifts[:, None] + shifts[references]

        # The leading components shrink to the size of the next.
        sizes, axes = np.linalg.eigh(table[references])
        sizes, axes = np.maximum(sizes[::-1], 1e-6), axes[:, ::-1][:, :count]
        shrinkage = 1 - sizes[count] / sizes[:count]
        excess = table @ (axes * np.sqrt(shrinkage / sizes[:count]))
        table -= excess @ excess[references].T
        # Centring is two more factors: -(a + b) = ((a - 1)(b - 1) - (a + 1)(b + 1)) / 2.
        self.factors = np.column_stack([excess, shifts - 1, shifts + 1]).astype(np.float32)
        self.factor_signs = np.array([*[-1] * count, 0.5, -0.5], np.float32)
        squares = np.einsum("ij,ij->i", self.dense, self.dense) + self.sparse.power(2).sum(axis=1)
        self.scales = 1 / np.sqrt(np.maximum(squares + self.factors**2 @ self.factor_signs, 1e-2))

        others = np.arange(self.count)[:, None] != references
        overlaps = (self.in_threads @ self.in_threads[references].T).toarray()
        spread = overlaps - overlaps.mean(where=others)
        if (variance := np.sum(spread * spread, where=others)) > 1e-3:
            self.thread_effect = max(float(np.sum(spread * table, where=others) / variance), 0.0)
            table -= self.thread_effect * overlaps
        table *= self.scales[:, None] * self.scales[references]
        capped = min(MOST_TWINS, len(references) // 10)
        ceilings = np.partition(np.where(others, table, -np.inf), -1 - capped)[:, [-1 - capped]]
        np.minimum(table, ceilings, out=table)
        self.means = table.mean(axis=1, where=others)
        deviations = table.std(axis=1, where=others)
        self.precisions = 1 / np.maximum(deviations, max(np.median(deviations) / 4, 1e-6))

    def similarities(self) -> Callable[[Rows], Floats]:
        """From some accounts to all: the mean of the pair's two z-scores, and -inf to oneself."""
        products = self._products_with(slice(None))
        gains, offsets = self.precisions / 2, self.means * self.precisions / 2
        left = np.column_stack([gains * self.scales, self.scales]).astype(np.float32)

        def block(rows: Rows) -> Floats:
            table = products(rows)
            table *= left[rows] @ left[:, ::-1].T
            table -= offsets[rows, None]
            table -= offsets
            table[np.arange(len(rows)), rows] = -np.inf
            return table

        return block
