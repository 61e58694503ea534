"""Trials: models of part of the known text, asked about the rest and about strangers."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from typing import Self

import numpy as np
from numpy.typing import NDArray

from whowrote._core.text import Texts
from whowrote.data.queries import Queries
from whowrote.data.runs import rows_by_code
from whowrote.data.training import Training
from whowrote.evidence.calibration.scale import Calibration
from whowrote.evidence.pipeline import Pipeline, Question, learn_guards
from whowrote.methods.protocol import Method
from whowrote.results.remarks import Status

Rows = NDArray[np.int64]

BLOCKS = 5
# The newest text first: it is most like the text that will be questioned.
BLOCK_ORDER = (4, 0, 4, 2, 3, 1)
STRANGER_SETS = 3
MOST_ROUNDS, WANTED_TEXTS = 18, 600
# Limits on one round, which keep its cost linear in the corpus.
MOST_WRITERS, MOST_SCORES, MOST_SINGLES, LARGEST_POOL = 150, 8_000_000, 30, 200
LONG_TEXT, SHORTEST_EXCERPT, MOST_EXCERPTS = 1500, 50, 12


@dataclass(frozen=True)
class Trial:
    """One round's queries that passed the screen."""

    scores: NDArray[np.float32]  # Queries x this round's candidates.
    truths: Rows  # Columns of `scores`, or -1 for a stranger.
    writers: Rows  # Among all known authors.
    lengths: Rows
    pooled: NDArray[np.bool_]

    def where(self, chosen: NDArray[np.bool_] | Rows) -> Self:
        return type(self)(*(getattr(self, field.name)[chosen] for field in fields(self)))


def blocks_of(topics: NDArray[np.int32]) -> Rows:
    """The fifth of one author's history that each text belongs to, counted back from the newest.

    A thread stays whole, unless it is most of what the author wrote.
    """
    count = len(topics)
    _, threads, sizes = np.unique(topics, return_inverse=True, return_counts=True)
    places = np.arange(count) + 0.5
    if 2 * sizes.max() <= count:
        places = (np.bincount(threads, places) / sizes)[threads]
    return np.asarray(np.minimum(places * BLOCKS // count, BLOCKS - 1), np.int64)


def run_trials(method: Method, training: Training) -> Iterator[Trial]:
    random = np.random.default_rng(training.seed)
    histories = rows_by_code(training.authors)
    blocks = np.empty(len(training.authors), np.int64)
    for rows in histories:
        blocks[rows] = blocks_of(training.topics[rows])
    sizes = np.bincount(training.authors)
    strings, lengths = training.texts.as_read(), training.texts.lengths()

    # A long text gives several queries.
    held_per_turn = max(len(blocks), lengths.sum() / LONG_TEXT) * (STRANGER_SETS - 1) / BLOCKS
    rounds = min(MOST_ROUNDS, STRANGER_SETS * int(np.ceil(WANTED_TEXTS / held_per_turn)))
    for number in range(rounds):
        if number % STRANGER_SETS == 0:
            stranger_sets = random.permutation(training.author_count) % STRANGER_SETS
        is_stranger = stranger_sets == number % STRANGER_SETS
        held = blocks == BLOCK_ORDER[(number + number // len(BLOCK_ORDER)) % len(BLOCK_ORDER)]
        held &= (np.bincount(training.authors, held) < sizes)[training.authors]
        part = training.take(np.flatnonzero(~held & ~is_stranger[training.authors]))

        asker = _Asker(strings, lengths, random)
        most_queries = MOST_SCORES // part.author_count
        for writer in _draw(random, sizes * is_stranger):
            if len(asker.writers) < most_queries // 2:
                asker.ask_stranger(writer, histories[writer], blocks)
        for writer in _draw(random, np.bincount(training.authors, held) * ~is_stranger):
            if len(asker.writers) < most_queries:
                asker.ask_candidate(writer, histories[writer][held[histories[writer]]])

        scorer, queries = method.open(method.train(part)), asker.queries()
        pipeline = Pipeline(scorer, learn_guards(part), Calibration.missing("it is a trial"))
        found = pipeline.examine(queries, Question(every_score=True), training.threads)
        truths = np.where(is_stranger, -1, np.cumsum(~is_stranger) - 1)[queries.ids]
        trial = Trial(found.every_score, truths, queries.ids, found["length"], found["pooled"])
        yield trial.where(found["status"] == Status.UNCALIBRATED)


def _draw(random: np.random.Generator, amounts: NDArray[np.floating | np.integer]) -> list[int]:
    """Authors who have text to ask about, the prolific more likely."""
    count = min(MOST_WRITERS, np.count_nonzero(amounts))
    order = np.argsort(-amounts / random.exponential(size=len(amounts)), kind="stable")
    writers: list[int] = order[:count].tolist()
    return writers


class _Asker:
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

    def ask_candidate(self, writer: int, rows: Rows) -> None:
        self._singles(writer, rows)
        self._pools(writer, rows, halves=True)

    def ask_stranger(self, writer: int, rows: Rows, blocks: Rows) -> None:
        self._singles(writer, rows)
        for block in range(BLOCKS):
            self._pools(writer, rows[blocks[rows] == block], halves=block == BLOCKS - 1)
        self._pools(writer, rows, halves=False)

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

    def _add(self, writer: int, rows: Rows, sizes: list[int]) -> None:
        self.rows.append(rows)
        self.sizes += sizes
        self.writers += [writer] * len(sizes)

    def queries(self) -> Queries:
        """Each query's id is its writer."""
        texts = Texts(self.strings + self.excerpts).take(np.concatenate(self.rows))
        return Queries(texts, np.cumsum([0, *self.sizes]), np.array(self.writers))
