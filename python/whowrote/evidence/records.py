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
    # A frozen dataclass's own constructor would take a fifth of the time of a call for one text.
    rows, result = found.rows, object.__new__(Ranking)
    vars(result).update(
        ids=ids,
        classes=classes,
        indices=found.authors,
        scores=found.scores,
        probabilities=found.probabilities,
        unknown=rows["unknown"],
        matched=rows["matched"],
        shortlist=rows["shortlist"],
        status=rows["status"],
        removed=rows["removed"],
        doubt=rows["doubt"],
        lengths=rows["length"],
        false_alarm=question.false_alarm,
        coverage=question.coverage,
        stranger_prior=question.stranger_prior,
    )
    return result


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
