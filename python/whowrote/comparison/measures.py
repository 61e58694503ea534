"""The numbers that describe how two samples of writing are alike.

Every language and site has its own level of likeness between strangers. So beside the likeness of
the samples stand that of each to the training writers, and that of each sample's two halves.
"""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from whowrote.comparison.space import Body, Space

Form = Literal["plain", "bare"]
Numbers = NDArray[np.float64]

# The first level (cpp/features/ngram_index.hpp) of each kind of n-gram: characters in ones and
# twos, threes, and more; words; pairs of words; short and long shapes; common words; skeletons.
KINDS = (0, 2, 3, 5, 6, 7, 10, 13, 14)
TRIGRAMS, LONG_CHARACTERS, WORDS, WORD_PAIRS = 1, 2, 3, 4
# How many of the nearest training writers make each neighbourhood. Judgements.
CLOSE, NEAR, WIDE = 30, 50, 200
TYPICAL_LOG_SIZE = 7.5
# The measures open with so many that the subject of the texts hardly moves.
OF_THE_VECTOR = 10


def _holds(*parts: int) -> Numbers:
    """For each set of the four halves, whether it has any of these."""
    return np.asarray(np.arange(16) & sum(1 << part for part in parts) > 0, np.float64)


def _sums_for(one: int, two: int, *others: int) -> Numbers:
    """What turns a table of overlaps into the fields of `_Counts`, for the sample of two halves."""
    sums = np.zeros((16, 5, 5))
    sums[:, [one, two], 0] = 1
    sums[:, [one, two], 1] = (_holds(others[0]) + _holds(others[1]))[:, None] / 2
    sums[:, one, 2], sums[:, two, 2] = _holds(two), _holds(one)
    sums[:, 4, 3], sums[:, 4, 4] = _holds(one, two), _holds(one, two) * _holds(*others)
    return sums.reshape(-1, 5)


_SUMS = _sums_for(0, 1, 2, 3), _sums_for(2, 3, 0, 1)


class _Counts(NamedTuple):
    """Of one sample, by kind of n-gram and band of commonness."""

    uses: Numbers
    across: Numbers  # Uses of what a half of the other sample holds.
    within: Numbers  # Uses of what this sample's other half holds.
    distinct: Numbers
    shared: Numbers  # Distinct, and in the other sample.


def halves(texts: Body) -> tuple[list[str], list[str]]:
    room = sum(map(len, texts)) // 2
    for row, text in enumerate(texts):
        if len(text) >= room:
            return [*texts[:row], text[:room]], [text[room:], *texts[row + 1 :]]
        room -= len(text)
    return [], []


@dataclass(frozen=True)
class Sample:
    """What can be worked out of one side without the other."""

    halves: tuple[list[str], list[str]]
    length: int
    texts: int
    vector: NDArray[np.float32]
    consistency: float  # The cosine of its halves.
    to_cohort: NDArray[np.float32]
    nearest: NDArray[np.intp]  # Places in the cohort, nearest first.

    @classmethod
    def of(cls, space: Space, texts: Body, form: Form) -> Self:
        parts = halves(texts)
        whole, one, two = space.embed([texts, *parts])
        # Not a matrix product, which would wake BLAS's threads for a few microseconds' work.
        to_cohort = np.einsum("ij,j", space.cohort_vectors[int(form == "bare")], whole)
        nearest = np.argsort(-to_cohort)[:WIDE]
        length = sum(map(len, texts))
        return cls(parts, length, len(texts), whole, float(one @ two), to_cohort, nearest)


class Measures(NamedTuple):
    """Of one pair, or with one more axis, of many."""

    likeness: Numbers
    sizes: Numbers  # Logarithms of the amounts of text, less the typical; the larger first.
    familiarity: Numbers  # The share of long runs of characters that training met often.
    text_length: Numbers  # The logarithm of a typical text's length.


def _angle(part: Numbers, whole: Numbers) -> Numbers:
    """Anscombe's transform of a share, which evens out its variance."""
    return np.asarray(np.arcsin(np.sqrt((part.sum(1) + 0.375) / (whole.sum(1) + 0.75))))


def measure(space: Space, one: Sample, other: Sample) -> Measures:
    long, short = sorted((one, other), key=lambda side: (-side.length, side.halves))
    table = np.add.reduceat(space.overlaps([*long.halves, *short.halves]), KINDS, dtype=np.float64)
    cells = table.reshape(len(KINDS), -1, len(_SUMS[0]))
    a, b = (_Counts(*np.moveaxis(cells @ sums, 2, 0)) for sums in _SUMS)
    uses = a.uses + b.uses
    familiarity = 1 - uses[:, 0] / uses.sum(1).clip(min=1)

    def cohort(count: int, of_long: Sample, of_short: Sample) -> float:
        return float(
            long.to_cohort[of_long.nearest[:count]].mean()
            + short.to_cohort[of_short.nearest[:count]].mean()
        )

    likeness: list[Any] = [
        [long.vector @ short.vector, long.consistency, short.consistency],
        [cohort(CLOSE, long, short), cohort(WIDE, long, short), cohort(NEAR, short, long)],
        familiarity[[TRIGRAMS, LONG_CHARACTERS, WORDS, WORD_PAIRS]],
        _angle(b.across, b.uses) - _angle(a.within, a.uses),
        _angle(a.across, a.uses) - _angle(b.within, b.uses),
        np.sqrt(a.shared / np.sqrt((a.distinct + 3) * (b.distinct + 3))).ravel(),
        np.sqrt((a.within + b.within) / (uses + 6)).ravel(),
    ]
    amounts = [counts.distinct[LONG_CHARACTERS].sum() for counts in (a, b)]
    return Measures(
        np.concatenate(likeness),
        np.log1p(amounts) - TYPICAL_LOG_SIZE,
        familiarity[LONG_CHARACTERS],
        np.log([side.length / side.texts for side in (long, short)]).mean(),
    )
