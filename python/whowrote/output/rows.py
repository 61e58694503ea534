"""The rows of each result: the one definition for files, Spark, frames and notebooks."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from whowrote.output.columns import Column, Faults, Records, Rows
from whowrote.ranking import Ranking, Status
from whowrote.results.verification import VERDICTS, Verification

Finding = Ranking | Verification
COPY_NOTE = "copies of known text were left out"


def finding_rows(
    found: Finding, ids: Sequence[Any] | None = None, faults: Faults | None = None
) -> Rows:
    """`ids` take the place of the result's own."""
    if isinstance(found, Ranking):
        return Rows(
            [Column("id", found.ids.tolist() if ids is None else ids), *_ranked(found)], faults
        )
    count = np.size(found.status)
    return Rows([Column("id", range(count) if ids is None else ids), *_verified(found)], faults)


def _ranked(ranking: Ranking) -> list[Column | Records]:
    suspects = [
        Column("author", ranking.indices, ranking.classes),
        Column("score", ranking.scores, decimals=4),
        Column("probability", ranking.probabilities),
    ]
    return [
        Column("assessed", ranking.assessed),
        Column("match", np.where(ranking.matched, ranking.indices[:, 0], -1), ranking.classes),
        Column("unknown", ranking.unknown),
        Column("shortlist", ranking.shortlist, judged=True),
        notes(ranking),
        Records("suspects", suspects),
    ]


def _verified(found: Verification) -> list[Column]:
    return [
        Column("author", np.zeros(np.size(found.status), np.int32), [found.author]),
        Column("assessed", np.atleast_1d(found.assessed)),
        Column("log10_lr", np.atleast_1d(found.log10_lr), decimals=3),
        Column("verdict", np.atleast_1d(found.verdict_codes), VERDICTS),
        notes(found),
    ]


def notes(found: Finding) -> Column:
    status, copied = np.atleast_1d(found.status, found.copied)
    places = np.where(copied & (status == Status.ASSESSED), len(Status), status)
    labels = [*(state.reason for state in Status), COPY_NOTE]
    return Column("note", places, labels, optional=True, judged=True)
