"""Demir's Tables 5 to 7: accuracy among a few users, over seeded draws of users."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from whowrote import metrics
from whowrote.attributor import Attributor
from whowrote.data.arguments import whole_number
from whowrote.data.corpus import Corpus
from whowrote.data.progress import steps
from whowrote.data.times import time_order
from whowrote.evaluation.models import fitted_copy, places, scores_of
from whowrote.evaluation.splits import authors_of, fingerprints
from whowrote.methods.stylometric import Stylometric
from whowrote.results.evaluation import Table

# The paper gives only the sizes of Table 5's subsets. Its best 16 are taken from Table 6.
SIXTEEN = "1-12,34-37"
TABLE_5 = (
    *((messages, "1-37") for messages in (100, 60, 40, 20)),
    *((20, features) for features in ("1-106", SIXTEEN, "1-30")),
)
TABLE_6 = ("1-16", SIXTEEN, "1-10,31-36", "17-32", "1-5,7-8,31-35,102-106")
MESSAGES, RIVALS, CROWD = 20, 33, 10


@dataclass(frozen=True)
class _Experiment:
    model: Attributor
    corpus: Corpus
    histories: list[list[int]]  # Each user's distinct texts, oldest first.
    draws: int

    def accuracy(self, users: list[list[int]], messages: int, features: str | None) -> float:
        """Trained on each user's first `messages`, and tested on as many that follow."""
        train = self.corpus.take(row for rows in users for row in rows[:messages])
        test = self.corpus.take(row for rows in users for row in rows[messages : 2 * messages])
        settings = {"features": features} if features else {}
        model = fitted_copy(self.model, train, calibrate=False, **settings)
        scores = scores_of(model, test.texts)
        return metrics.wta(metrics.true_ranks(scores, places(model, authors_of(test))))

    def row(
        self, users: int, messages: int, features: str | None, in_pairs: bool
    ) -> dict[str, Any]:
        """Every row draws from the same seed, so rows of equal size share their users."""
        random = np.random.default_rng(self.model.seed)
        eligible = [rows for rows in self.histories if len(rows) >= 2 * messages]
        users = min(users, len(eligible)) if in_pairs else users
        accuracies = []
        for _ in range(self.draws if 2 <= users <= len(eligible) else 0):
            drawn = [eligible[user] for user in random.choice(len(eligible), users, replace=False)]
            drawn = [rows[random.integers(len(rows) - 2 * messages + 1) :] for rows in drawn]
            contests = [[drawn[0], rival] for rival in drawn[1:]] if in_pairs else [drawn]
            accuracies += [self.accuracy(contest, messages, features) for contest in contests]
        return {
            "users": users,
            "messages": messages,
            "features": features,
            "runs": len(accuracies),
        } | {
            "mean": float(np.mean(accuracies)) if accuracies else None,
            "highest": max(accuracies, default=None),
        }


def demir_tables(model: Attributor, corpus: Corpus, draws: int) -> dict[str, Table]:
    distinct = set(np.unique(fingerprints(corpus), return_index=True)[1].tolist())
    histories: dict[object, list[int]] = {}
    for row in filter(distinct.__contains__, time_order(corpus.dates, len(corpus)).tolist()):
        histories.setdefault(authors_of(corpus)[row], []).append(row)
    draws = whole_number(draws, "draws", 1)
    experiment = _Experiment(model, corpus, list(histories.values()), draws)
    has_features = isinstance(model.make_method(), Stylometric)

    def table(title: str, cases: list[tuple[int, int, str]], in_pairs: bool = False) -> Table:
        usable = dict.fromkeys(
            (u, m, features if has_features else None) for u, m, features in cases
        )
        rows = [experiment.row(*case, in_pairs) for case in steps(usable, "Drawing users")]
        note = "A row has no runs unless enough users have twice its number of messages."
        title = f"Accuracy of {model.method} over {draws} draws of {title}"
        return Table(title, rows, note * any(not row["runs"] for row in rows))

    return {
        "demir_5": table(
            "two users, by messages (Demir's Table 5)", [(2, *case) for case in TABLE_5]
        ),
        "demir_6": table(
            "two users, by features (Demir's Table 6)", [(2, MESSAGES, f) for f in TABLE_6]
        ),
        "demir_7": table(
            "one user against each other (Demir's Table 7)", [(RIVALS + 1, MESSAGES, SIXTEEN)], True
        ),
        "demir_ten": table("ten users", [(CROWD, MESSAGES, SIXTEEN)]),
    }
