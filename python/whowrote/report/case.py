"""The case report of `rank` and `verify`."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from whowrote.attributor import Attributor
from whowrote.data.columns import Column
from whowrote.data.files import PathLike
from whowrote.data.queries import as_queries, as_texts
from whowrote.ranking import Ranking, Status
from whowrote.report.page import text_hash, write_page
from whowrote.results.explanation import Explanation
from whowrote.results.verification import SCALE_NAME, VERDICTS, Verification

MOST_CASES, MOST_CHARACTERS, HABITS = 20, 20_000, 6
SHADES = 4


def write_ranking(
    path: PathLike,
    model: Attributor,
    texts: Column,
    groups: Column | None,
    ranking: Ranking,
    *,
    ids: Sequence[Any] | None = None,
    sources: Sequence[str | None] = (),
) -> None:
    """Report on `ranking`, the result of `model.rank(texts, groups)`."""
    queries = as_queries(texts, groups)
    strength = np.nan_to_num(ranking.probabilities[:, 0], nan=-1) + ranking.matched
    cases = []
    for row in np.argsort(-strength, kind="stable")[:MOST_CASES].tolist():
        query = queries.texts.take(np.arange(*queries.starts[row : row + 2])).as_read()
        leaders = model.rank(query, [0] * len(query), top=2).authors[0].tolist()
        explanation = model.explain(query, leaders[0], rival=leaders[1], habits=HABITS)
        columns = (ranking.authors[row], ranking.scores[row], ranking.probabilities[row])
        cases.append(
            _case(
                model,
                explanation,
                int(ranking.lengths[row]),
                ranking.status[row],
                ranking.false_alarm,
            )
            | {
                "id": (ranking.ids if ids is None else ids)[row],
                "copied": ranking.copied[row],
                "matched": ranking.matched[row],
                "unknown": ranking.unknown[row],
                "shortlist": ranking.shortlist[row],
                "suspects": list(zip(*(column.tolist() for column in columns), strict=True)),
            }
        )
    _write(
        path,
        "ranking.html",
        model,
        queries.texts.as_read(),
        sources,
        cases=cases,
        ranking=ranking,
        total=len(ranking),
    )


def write_verification(
    path: PathLike,
    model: Attributor,
    texts: Column,
    found: Verification,
    *,
    ids: Sequence[Any] | None = None,
    sources: Sequence[str | None] = (),
) -> None:
    """Report on `found`, the result of `model.verify(texts, author)`."""
    strings = as_texts(texts).as_read()
    ratios, status, copied, lengths, codes = map(
        np.atleast_1d,
        (found.log10_lr, found.status, found.copied, found.length, found.verdict_codes),
    )
    cases = []
    for row in np.argsort(-ratios, kind="stable")[:MOST_CASES].tolist():
        query = [strings[row]] if np.ndim(found.log10_lr) else strings
        explanation = model.explain(query, found.author, habits=HABITS)
        cases.append(
            _case(model, explanation, int(lengths[row]), status[row], 0.01)
            | {
                "id": row if ids is None else ids[row],
                "copied": copied[row],
                "ratio": float(ratios[row]),
                "verdict": VERDICTS[codes[row]],
            }
        )
    _write(
        path,
        "verification.html",
        model,
        strings,
        sources,
        cases=cases,
        found=found,
        scale=SCALE_NAME,
        total=len(ratios),
    )


def _write(
    path: PathLike,
    template: str,
    model: Attributor,
    texts: list[str],
    sources: Sequence[str | None],
    **values: Any,
) -> None:
    write_page(
        path,
        template,
        sources,
        provenance=model.provenance,
        candidates=len(model.classes_),
        problem=model.calibration_problem,
        questioned_hash=text_hash(texts),
        **values,
    )


def _case(
    model: Attributor, explanation: Explanation, length: int, status: int, false_alarm: float
) -> dict[str, Any]:
    rates = model.validation(length, len(explanation.texts) > 1, false_alarm)
    return {
        "reason": Status(status).reason,
        "length": length,
        "explanation": explanation,
        "passages": _passages(explanation),
        "cut": sum(map(len, explanation.texts)) > MOST_CHARACTERS,
        "rates": rates,
    }


def _passages(explanation: Explanation) -> list[list[tuple[str, int]]]:
    """Each text as runs with a shade, from -SHADES (against) to SHADES (for)."""
    weights = np.array([span.weight for span in explanation.spans])
    strong = max(np.quantile(np.abs(weights), 0.97), 1e-12) if len(weights) else 1
    shades = np.trunc(np.clip(weights / strong, -1, 1) * SHADES).astype(int).tolist()
    passages: dict[int, list[tuple[str, int]]] = {}
    shown = 0
    for span, shade in zip(explanation.spans, shades, strict=True):
        shown += span.end - span.start
        if shown <= MOST_CHARACTERS:
            run = explanation.texts[span.text][span.start : span.end]
            passages.setdefault(span.text, []).append((run, shade))
    return list(passages.values())
