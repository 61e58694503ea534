"""Training the vector to put two excerpts of one writer nearer than other writers of that site.

The constants were chosen on the first fold, held out.
"""

import random
from dataclasses import replace

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.sparse import csr_array
from torch import Tensor
from torch.nn import functional

from tools.style.corpora import (
    LINK,
    MASKED_LINK,
    Source,
    Writer,
    between,
    enciphered,
    excerpt,
    replaced,
    texts_of,
    two_excerpts,
)
from tools.style.vocabulary import choose
from whowrote._core import style
from whowrote.comparison.space import Space, packed

STEPS = 3000
WRITERS = 128  # In a batch, all from one corpus, so that telling sites apart earns nothing.
ROW_RATE, ROW_SPREAD = 0.03, 0.06
DROPOUT = 0.7  # The share of the n-grams that are hidden from a whole batch.
# Shares of the batches: as typed, plainly typed, as bare words; and in a made-up language.
FORMS, ENCIPHERED = (0.25, 0.57, 0.18), 0.15
MASKED = 0.3  # The share with links masked by a word, as published corpora have them.
# Cosines become log odds by SHARPNESS * (cosine - EVEN), both rising with the amount of text. They
# are fixed so that every fold's cosines mean the same.
SHARPNESS, EVEN, TYPICAL_LOG_SIZE = 32, 0.45, 7.5
THRESHOLD_LOSS = 0.3
COHORT, COHORT_CHARACTERS = 1536, (400, 4000)


def _batch(sources: list[Source], chance: random.Random) -> list[list[str]]:
    """One excerpt of each of some writers, and then another of each."""
    [source] = chance.choices(sources, [source.weight for source in sources])
    [writers] = chance.choices([source.writers, source.plain, source.bare], FORMS)
    pairs = [
        two_excerpts(posts, (between(600, 3000, chance), between(200, 3000, chance)), chance)
        for posts in chance.sample(writers, min(WRITERS, len(writers)))
    ]
    bodies = [texts_of(pair[side]) for side in (0, 1) for pair in pairs]
    if chance.random() < ENCIPHERED:
        bodies = enciphered(bodies, chance)
    return replaced(bodies, LINK, MASKED_LINK) if chance.random() < MASKED else bodies


def _sums(table: Tensor, chosen: NDArray[np.int32], starts: NDArray[np.int32]) -> Tensor:
    indices, offsets = torch.from_numpy(chosen), torch.from_numpy(starts)
    return functional.embedding_bag(indices, table, offsets, mode="sum", include_last_offset=True)


class Rows:
    """A row for each n-gram, trained by row-wise Adagrad. PyTorch's sparse gradients would hold a
    row for every use of an n-gram, which is many times slower."""

    def __init__(self, count: int) -> None:
        self.table = torch.randn(count, style.WIDTH) * ROW_SPREAD
        self.squares = torch.zeros(count)

    def update(
        self, chosen: NDArray[np.int32], starts: NDArray[np.int32], slopes: Tensor, rate: float
    ) -> None:
        shape = len(slopes), len(self.table)
        users = csr_array((np.ones(len(chosen), np.int8), chosen, starts), shape).tocsc()
        used = np.flatnonzero(np.diff(users.indptr))
        bounds = np.append(users.indptr[used], users.nnz).astype(np.int32)
        cached = 2048
        for first in range(0, len(used), cached):
            rows = torch.from_numpy(used[first : first + cached])
            part = bounds[first : first + cached + 1]
            slope = _sums(slopes, users.indices[part[0] : part[-1]], part - part[0])
            squares = 0.999 * self.squares[rows] + slope.norm(dim=1) ** 2 / style.WIDTH
            self.squares[rows] = squares
            self.table.index_add_(0, rows, slope.mul_(-rate / (squares[:, None].sqrt() + 1e-12)))


def _loss(vectors: Tensor, sizes: Tensor) -> Tensor:
    """Each excerpt picks its twin; and one threshold should serve every corpus."""
    count, both = len(vectors), sizes[:, None] + sizes
    odds = SHARPNESS * (0.15 * both).exp() * (vectors @ vectors.T - EVEN - 0.03 * both)
    odds = odds.masked_fill(torch.eye(count, dtype=torch.bool), -50)
    twins = torch.arange(count).roll(count // 2)
    same = odds[torch.arange(count), twins]
    alarms = functional.softplus(odds).sum() - functional.softplus(same).sum()
    threshold = functional.softplus(-same).mean() + alarms / (count * (count - 2))
    loss = functional.cross_entropy(odds, twins) + THRESHOLD_LOSS * threshold
    return loss * (count / (2 * WRITERS)) ** 0.5


def _fit(
    sources: list[Source], vocabulary: style.Vocabulary, count: int, steps: int
) -> NDArray[np.float32]:
    chance, numbers = random.Random(0), np.random.default_rng(0)
    torch.manual_seed(0)
    rows = Rows(count)
    for step in range(steps):
        chosen, starts = vocabulary.bags(*packed(_batch(sources, chance)))
        sizes = torch.from_numpy(np.diff(starts)).clamp(min=1).log() - TYPICAL_LOG_SIZE
        shown = np.flatnonzero((numbers.random(count) >= DROPOUT)[chosen])
        chosen, starts = chosen[shown], np.searchsorted(shown, starts).astype(np.int32)
        sums = _sums(rows.table, chosen, starts).requires_grad_()
        _loss(functional.normalize(sums), sizes).backward()
        pace = min(1, (step + 1) / 20, 1.5 * (1 - step / steps))
        rows.update(chosen, starts, sums.grad, ROW_RATE * pace)
    return rows.table.numpy()


def _cohort(space: Space, groups: list[list[Writer]], weights: list[float]) -> NDArray[np.int8]:
    chance = random.Random(0)
    bodies = [
        texts_of(excerpt(chance.choice(writers), between(*COHORT_CHARACTERS, chance), chance))
        for writers in chance.choices(groups, weights, k=COHORT)
    ]
    return np.rint(127 * space.embed(bodies)).astype(np.int8)


def train(sources: list[Source], steps: int = STEPS) -> Space:
    chosen = choose(sources)
    vocabulary = style.Vocabulary(chosen.keys, chosen.common_tokens)
    table = _fit(sources, vocabulary, len(chosen.keys), steps)
    rows = np.rint(table * (127 / np.abs(table).max())).astype(np.int8)
    space = Space(**chosen._asdict(), rows=rows, cohorts=np.zeros(0, np.int8))
    weights = [source.weight for source in sources]
    forms = [source.plain for source in sources], [source.bare for source in sources]
    return replace(space, cohorts=np.stack([_cohort(space, form, weights) for form in forms]))
