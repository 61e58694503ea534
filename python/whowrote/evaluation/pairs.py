"""`compare` on verification problems, scored as PAN scores them."""

import numpy as np

from whowrote import metrics
from whowrote.comparison.problems import solve
from whowrote.corpus.options import ReadOptions
from whowrote.data.files import PathLike
from whowrote.results.evaluation import Evaluation, Table


def evaluate_pairs(path: PathLike, options: ReadOptions) -> Evaluation:
    found, truths, answers = solve(path, options)
    ratios = np.nan_to_num(found.log10_lr)
    same, other = (ratios[[truth is kind for truth in truths]] for kind in (True, False))
    notes = [f"{len(ratios):,} pairs: {len(same):,} by one writer, and {len(other):,} by two."]
    figures, tables, curves = {}, {}, {}
    if len(same) and len(other):
        right = int(np.sum(same > 0) + np.sum(other < 0))
        unanswered = int(np.sum(same == 0) + np.sum(other == 0))
        figures = {
            "auc": metrics.auc(same, other),
            "c@1": metrics.c_at_1(right, unanswered, len(same) + len(other)),
            "cllr": metrics.cllr(same, other),
            "assessed": float(found.assessed.mean()),
        }
        tables["pairs"] = Table(
            "How compare does, by the style vector",
            [{"metric": name, "value": value} for name, value in figures.items()],
            "A pair that is not assessed counts as a ratio of 1, and as no answer.",
        )
        curves["tippett"] = {
            f"{name} author": (np.sort(own).tolist(), np.linspace(1, 0, len(own)).tolist())
            for name, own in (("same", same), ("different", other))
        }
    else:
        notes.append("No figures: they need the truth, for pairs of both kinds.")
    no_ranks = np.zeros(0, np.int64)
    return Evaluation(no_ranks, no_ranks, {"pairs": figures}, tables, curves, notes, answers)
