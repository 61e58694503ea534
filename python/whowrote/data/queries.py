"""Checked texts, and their grouping into queries."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from whowrote._core.text import Texts
from whowrote.data.columns import Column, as_list, encode
from whowrote.data.errors import WhowroteError
from whowrote.data.runs import run_starts


def as_texts(texts: Column | Texts) -> Texts:
    """Checked, normalised texts. A lone string is one text."""
    if type(texts) is list:
        return Texts(texts)
    if isinstance(texts, Texts):
        return texts
    return Texts([texts] if isinstance(texts, str) else as_list(texts, "texts"))


@dataclass(slots=True)  # Not frozen, which is slow to make.
class Queries:
    """Texts in query order: query i is texts[starts[i]:starts[i + 1]]."""

    texts: Texts
    starts: NDArray[np.int64]
    ids: NDArray[Any]

    def texts_of(self, query: int) -> Texts:
        return self.texts.take(np.arange(*self.starts[query : query + 2]))


def as_queries(texts: Column | Texts, groups: Column | None = None) -> Queries:
    batch = as_texts(texts)
    if groups is None:
        starts = np.arange(len(batch) + 1)
        return Queries(batch, starts, starts[:-1])
    ids, codes = encode(groups, "groups", len(batch))
    return Queries(batch.take(np.argsort(codes, kind="stable")), run_starts(codes), ids)


def as_one_query(texts: Column) -> Queries:
    batch = as_texts(texts)
    if len(batch) == 0:
        raise WhowroteError("there are no questioned texts; give at least one")
    return Queries(batch, np.array([0, len(batch)]), np.arange(1))
