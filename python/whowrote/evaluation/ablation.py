"""Figure 2 of Venčkauskas et al.: what each group of language features adds."""

import numpy as np

from whowrote.attributor import Attributor
from whowrote.evaluation.counted import Counted, stylometric
from whowrote.evaluation.ranks import interval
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
        gain, low, high = interval(baseline - ranks, np.ones(len(ranks)))
        rows.append(
            {"number": number, "group": group, "features": len(added)}
            | {"mean rank": float(ranks.mean()), "gain": gain, "low": low, "high": high}
        )
    return Table(
        f"Figure 2: places gained by the true author ({model.method}, pooled) over a mean rank "
        f"of {baseline.mean():.2f} with the general features alone",
        rows,
    )
