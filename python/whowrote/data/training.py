"""Known texts as methods and linking take them."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from whowrote._core.text import Texts
from whowrote.data.arguments import thread_count
from whowrote.data.columns import Column, encode, topic_codes
from whowrote.data.times import time_order


@dataclass(frozen=True)
class Training:
    """Known texts in time order. Authors are codes below `author_count`, each with a text."""

    texts: Texts
    authors: NDArray[np.int32]
    author_count: int
    # Texts that share a code share a thread; a text of unknown thread has a code of its own.
    topics: NDArray[np.int32]
    language: str | None
    seed: int
    threads: int

    @classmethod
    def of(
        cls,
        texts: Texts,
        authors: Column,
        topics: Column | None,
        dates: Column | None,
        *,
        role: str = "authors",
        language: str | None = None,
        seed: int = 0,
        threads: int | None = None,
    ) -> tuple[NDArray[Any], Self]:
        """The sorted labels and the texts, from callers' columns. Errors call the labels `role`."""
        labels, codes = encode(authors, role, len(texts), sort=True)
        threads_of_texts = topic_codes(topics, len(texts))
        given = cls(
            texts, codes, len(labels), threads_of_texts, language, seed, thread_count(threads)
        )
        return labels, given.take(time_order(dates, len(texts)))

    def take(self, rows: NDArray[np.int64]) -> Self:
        """Some of the texts, with their authors and topics numbered anew, in the same order."""
        present, authors = np.unique(self.authors[rows], return_inverse=True)
        return replace(
            self,
            texts=self.texts.take(rows),
            authors=authors.astype(np.int32),
            author_count=len(present),
            topics=np.unique(self.topics[rows], return_inverse=True)[1].astype(np.int32),
        )
