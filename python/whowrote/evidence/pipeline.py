"""The one way from texts to findings. cpp/evidence/pipeline.cpp runs the stages."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from whowrote._core import Scorer, screen
from whowrote._core import pipeline as native
from whowrote._core.text import Texts
from whowrote.data import defaults
from whowrote.data.queries import Queries
from whowrote.data.training import Training
from whowrote.evidence.calibration.scale import Calibration
from whowrote.methods.protocol import Parameters


class Question(NamedTuple):
    top: int = 1
    false_alarm: float = defaults.FALSE_ALARM
    coverage: float = defaults.COVERAGE
    stranger_prior: float = defaults.STRANGER_PRIOR
    focus: int | None = None  # The author whose likelihood ratio is wanted.
    every_score: bool = False


@dataclass(frozen=True)
class Findings:
    """A row a query."""

    rows: NDArray[np.void]  # With the fields of `Finding`, in cpp/evidence/finding.hpp.
    authors: NDArray[np.int32]  # These three are queries x top, best first.
    scores: NDArray[np.float32]
    probabilities: NDArray[np.float32]
    every_score: NDArray[np.float32]  # Queries x authors, if the question asked for them.

    def __getitem__(self, field: str) -> NDArray[Any]:
        return self.rows[field]


def learn_guards(training: Training) -> Parameters:
    """What the stages besides the score know of the known texts."""
    built = screen.build(training.texts)
    return Parameters({"familiarity": built["familiarity"]}, built["arrays"])


class Pipeline:
    def __init__(self, scorer: Scorer, guards: Parameters, calibration: Calibration) -> None:
        self._native = native.Pipeline(scorer, guards.arrays, guards.values["familiarity"])
        self._calibration = calibration

    def examine(self, queries: Queries, question: Question, threads: int) -> Findings:
        request = _request(self._calibration, question)
        found = self._native.examine(
            queries.texts, queries.starts, request, question.every_score, threads
        )
        return Findings(**found)

    def judged_texts(self, texts: Texts) -> Texts:
        """One query's texts as they are scored."""
        return Texts(self._native.judged_texts(texts))


@lru_cache(maxsize=64)
def _request(calibration: Calibration, question: Question) -> native.Request:
    single, pooled = (
        scale.standard(question.false_alarm, question.coverage) if scale else None
        for scale in (calibration.single, calibration.pooled)
    )
    return native.Request(
        question.top, question.focus, question.stranger_prior, 1 - question.coverage, single, pooled
    )
