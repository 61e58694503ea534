"""The rows of each result: the one definition for files, Spark, frames and notebooks."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from whowrote.output.columns import Column, Faults, Records, Rows
from whowrote.ranking import Ranking
from whowrote.results.remarks import note
from whowrote.results.verification import VERDICTS, Verification

Finding = Ranking | Verification


def finding_rows(
    found: Finding, ids: Sequence[Any] | None = None, faults: Faults | None = None
) -> Rows:
    """`ids` take the place of the result's own."""
    if isinstance(found, Ranking):
        return Rows(
            [Column("id", found.ids.tolist() if ids is None else ids), *_ranked(found)], faults
        )
    own_ids = np.atleast_1d(found.ids).tolist() if ids is None else ids
    return Rows([Column("id", own_ids), *_verified(found)], faults)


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
    """Each distinct note is worded once."""
    status, removed, doubt = np.atleast_1d(found.status, found.removed, found.doubt)
    keys = status.astype(np.int32) << 16 | doubt.astype(np.int32) << 8 | removed
    distinct, places = np.unique(keys, return_inverse=True)
    labels = [note(key >> 16, key & 255, key >> 8 & 255) for key in distinct.tolist()]
    return Column("note", places, labels, optional=True, judged=True)
