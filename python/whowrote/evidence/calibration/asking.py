"""The queries of one trial."""

import numpy as np
from numpy.typing import NDArray

from whowrote._core.text import Texts
from whowrote.data.queries import Queries
from whowrote.evidence import looks

Rows = NDArray[np.int64]

BLOCKS = 5  # Of an author's history.
# These are judgements, which keep a round's cost linear in the corpus.
MOST_SINGLES, LARGEST_POOL = 30, 200
LONG_TEXT, SHORTEST_EXCERPT, MOST_EXCERPTS = 1500, 50, 12
LONGEST_WATCHED = 2 * looks.WINDOW


class Asker:
    """Collects one round's queries: single texts, excerpts of long ones, and pools."""

    def __init__(self, strings: list[str], lengths: Rows, random: np.random.Generator) -> None:
        self.strings, self.lengths, self.random = strings, lengths, random
        # Long texts are also asked about in excerpts, and all are if the corpus has no short ones.
        lacks_short = np.quantile(lengths, 0.02) > 2 * SHORTEST_EXCERPT
        fewest = lacks_short & (lengths > 2 * SHORTEST_EXCERPT)
        self.excerpt_counts = np.clip(lengths // LONG_TEXT, fewest, MOST_EXCERPTS)
        self.excerpts: list[str] = []
        self.rows: list[Rows] = []
        self.sizes: list[int] = []
        self.writers: list[int] = []
        self.look_ends: list[int] = []  # For a look, its account's characters so far; or 0.

    def ask_candidate(self, writer: int, rows: Rows) -> None:
        self._singles(writer, rows)
        self._pools(writer, rows, halves=True)

    def ask_stranger(self, writer: int, rows: Rows, blocks: Rows) -> None:
        self._singles(writer, rows)
        for block in range(BLOCKS):
            self._pools(writer, rows[blocks[rows] == block], halves=block == BLOCKS - 1)
        self._pools(writer, rows, halves=False)

    def watch_stranger(self, writer: int, rows: Rows) -> None:
        lengths = np.minimum(self.lengths[rows], looks.WINDOW)
        lengths = lengths[np.cumsum(lengths) <= LONGEST_WATCHED]
        for seen in looks.looks(lengths.tolist()):
            self._add(writer, rows[seen], [len(rows[seen])], int(lengths[: seen.stop].sum()))

    def _singles(self, writer: int, rows: Rows) -> None:
        rows = self.random.permutation(rows)[:MOST_SINGLES]
        first_excerpt = len(self.strings) + len(self.excerpts)
        for row in rows.repeat(self.excerpt_counts[rows]):
            length = self.lengths[row]
            size = int(SHORTEST_EXCERPT * (length / 2 / SHORTEST_EXCERPT) ** self.random.random())
            start = self.random.integers(length - size)
            self.excerpts.append(self.strings[row][start : start + size])
        excerpts = np.arange(first_excerpt, len(self.strings) + len(self.excerpts))
        self._add(writer, np.concatenate([rows, excerpts]), [1] * (len(rows) + len(excerpts)))

    def _pools(self, writer: int, rows: Rows, halves: bool) -> None:
        rows = rows[-LARGEST_POOL:]
        if len(rows) > 1:
            self._add(writer, rows, [len(rows)])
        if halves and len(rows) > 3:
            size = int(2 * (len(rows) / 4) ** self.random.random())
            self._add(writer, np.concatenate([rows[:size], rows[-size:]]), [size, size])

    def _add(self, writer: int, rows: Rows, sizes: list[int], look_end: int = 0) -> None:
        self.look_ends += [look_end] * len(sizes)
        self.rows.append(rows)
        self.sizes += sizes
        self.writers += [writer] * len(sizes)

    def queries(self) -> Queries:
        """Each query's id is its writer."""
        texts = Texts(self.strings + self.excerpts).take(np.concatenate(self.rows))
        return Queries(texts, np.cumsum([0, *self.sizes]), np.array(self.writers))
