"""The last stage: findings as the records that callers get."""

from typing import Any

from numpy.typing import NDArray

from whowrote.evidence.calibration.scale import Calibration
from whowrote.evidence.pipeline import Findings, Question
from whowrote.ranking import Ranking
from whowrote.results.verification import Verification


def ranking(
    found: Findings, ids: NDArray[Any], classes: NDArray[Any], question: Question
) -> Ranking:
    return Ranking(
        ids=ids,
        classes=classes,
        indices=found.authors,
        scores=found.scores,
        probabilities=found.probabilities,
        unknown=found["unknown"],
        matched=found["matched"],
        shortlist=found["shortlist"],
        status=found["status"],
        removed=found["removed"],
        doubt=found["doubt"],
        lengths=found["length"],
        false_alarm=question.false_alarm,
        coverage=question.coverage,
        stranger_prior=question.stranger_prior,
    )


def verification(
    found: Findings, ids: NDArray[Any], author: Any, calibration: Calibration, each: bool
) -> Verification:
    def field(name: str) -> Any:
        return found[name] if each else found[name].item()

    scale = calibration.scale(bool(found["pooled"].any()))
    low, high = scale.ratio_bounds if scale else (0.0, 0.0)
    return Verification(
        author=author,
        bounds=(low, high),
        log10_lr=field("log10_ratio"),
        score=field("focus_score"),
        status=field("status"),
        removed=field("removed"),
        doubt=field("doubt"),
        ids=ids if each else ids.item(),
        length=field("length"),
    )
