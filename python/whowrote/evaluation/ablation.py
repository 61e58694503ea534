"""Figure 2 of Venčkauskas et al.: what each group of language features adds."""

import numpy as np

from whowrote.attributor import Attributor
from whowrote.evaluation.counted import Counted, stylometric
from whowrote.evaluation.intervals import of_mean
from whowrote.evaluation.splits import Split
from whowrote.features.groups import GROUPS, LANGUAGE_GROUPS
from whowrote.results.evaluation import Table


def ablation(model: Attributor, split: Split) -> Table:
    model = stylometric(model, "one-class", features="general+language")
    counted = Counted.of(model, split, pooled=True)
    column_of = {feature.name: place for place, feature in enumerate(counted.train.features)}

    def columns(group: str) -> set[int]:
        return {column_of[feature.name] for feature in GROUPS[group](counted.vocabulary)}

    general = columns("general")
    baseline = counted.ranks(sorted(general))
    rows = []
    for number, group in enumerate(LANGUAGE_GROUPS, 1):
        added = columns(group) - general
        ranks = counted.ranks(sorted(general | added)) if added else baseline
        gain, low, high = of_mean(baseline - ranks, np.ones(len(ranks)))
        rows.append(
            {"number": number, "group": group, "features": len(added)}
            | {"mean rank": float(ranks.mean()), "gain": gain, "low": low, "high": high}
        )
    return Table(
        f"What each group of language features adds ({model.method}, pooled)",
        rows,
        f"Places gained by the true author, from a mean rank of {baseline.mean():.2f} with the "
        "general features alone. This is Figure 2 of Venčkauskas et al.",
    )
