"""The one way from texts to findings. cpp/evidence/pipeline.cpp runs the stages."""

import math
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from whowrote._core import Scorer
from whowrote._core import pipeline as native
from whowrote._core.text import Texts
from whowrote.data import defaults
from whowrote.data.queries import Queries
from whowrote.evidence.calibration.scale import Calibration
from whowrote.evidence.guards import Guards

# The witness's bar lets this share of strangers pass, and each tenth of that takes so many more
# standard deviations. `benchmarks.witness` measures both.
WITNESS_RATE, CAUTION_PER_TENFOLD = 0.01, 1.0


class Question(NamedTuple):
    top: int = 1
    false_alarm: float = defaults.FALSE_ALARM
    coverage: float = defaults.COVERAGE
    stranger_prior: float = defaults.STRANGER_PRIOR
    focus: int | None = None  # The author whose likelihood ratio is wanted.
    every_score: bool = False
    suspects: tuple[int, ...] | None = None  # The authors who may be named, if not all.
    watching: bool = False  # Whether each query is one of many looks at an account.
    thorough: bool = False  # Whether to mask and corroborate even where no match is near.


@dataclass(slots=True)
class Findings:
    """A row a query."""

    rows: NDArray[np.void]  # With the fields of `Finding`, in cpp/evidence/finding.hpp.
    authors: NDArray[np.int32]  # These three are queries x top, best first.
    scores: NDArray[np.float32]
    probabilities: NDArray[np.float32]
    every_score: NDArray[np.float32]  # Queries x authors, if the question asked for them.

    def __getitem__(self, field: str) -> NDArray[Any]:
        return self.rows[field]


class Account(NamedTuple):
    """What the guards make of one query and one author; see cpp/evidence/pipeline.hpp."""

    texts: list[str]
    removed: int
    support: float
    doubt: int
    is_apart: bool
    passage: tuple[int, int, int]  # A text, and a start and end in it.


class Pipeline:
    def __init__(self, scorer: Scorer, guards: Guards, calibration: Calibration) -> None:
        self._native = native.Pipeline(
            scorer, guards.arrays, guards.familiarity, guards.keep_quotes, guards.orders_raw_text
        )
        self._request = lru_cache(maxsize=16)(partial(_request, calibration))

    def examine(self, queries: Queries, question: Question, threads: int) -> Findings:
        found = self._native.examine(
            queries.texts, queries.starts, self._request(question), question.every_score, threads
        )
        return Findings(**found)

    def are_wording(self, words: list[int], author: int) -> bool:
        """Whether the witness counts all these folded words for the author."""
        return bool(words) and all(self._native.has_habit(author, word) for word in words)

    def account(self, texts: Texts, author: int) -> Account:
        return Account(**self._native.account(texts, author))


def _request(calibration: Calibration, question: Question) -> native.Request:
    suspects = len(question.suspects) if question.suspects else None
    single, pooled = calibration.standards(
        question.false_alarm, question.coverage, suspects, question.watching
    )
    stricter = math.log10(WITNESS_RATE / question.false_alarm)
    return native.Request(
        top=question.top,
        suspects=question.suspects,
        focus=question.focus,
        stranger_prior=question.stranger_prior,
        shortlist_probability=1 - question.coverage,
        caution=CAUTION_PER_TENFOLD * max(stricter, 0),
        thorough=question.thorough or question.focus is not None,
        single=single,
        pooled=pooled,
    )
