"""Demir's open question: the fewest features that keep the accuracy of all."""

import numpy as np

from whowrote import metrics
from whowrote.attributor import Attributor
from whowrote.evaluation.counted import Counted, stylometric
from whowrote.evaluation.splits import Split, default_split, make_splits
from whowrote.methods.stylometric import Samples, Scaling
from whowrote.results.evaluation import Table

SIZES = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 80, 96, 128, 192, 256, 384, 512)
# A subset keeps the accuracy if it has this much of the mean reciprocal rank of all features.
KEPT = 0.97


def stepwise_order(samples: Samples, most: int) -> list[int]:
    """Features in the order of stepwise discriminant analysis: each separates the authors best
    (by Wilks' lambda) once those before it are partialled out."""
    points = Scaling.of(samples.values)(samples.values).astype(np.float64)
    points -= points.mean(axis=0)
    sizes = np.diff(samples.starts)
    sums = np.add.reduceat(points, samples.starts[:-1])
    # The ridge keeps a feature that one sample has from looking perfect.
    total = points.T @ points + 0.05 * len(points) * np.eye(points.shape[1])
    within = total - sums.T @ (sums / sizes[:, None])
    order: list[int] = []
    for _ in range(min(most, len(total))):
        ratios = within.diagonal() / np.maximum(total.diagonal(), 1e-9)
        ratios[order] = np.inf
        order.append(int(ratios.argmin()))
        for scatter in (total, within):
            scatter -= np.outer(
                scatter[order[-1]], scatter[order[-1]] / scatter[order[-1], order[-1]]
            )
    return order


def smallest_subset(model: Attributor, split: Split) -> Table:
    """Chosen on a split of the training side alone, and then judged on the test side."""
    model = stylometric(model, "pairwise")
    inside = next(make_splits(split.train, default_split(split.train), 0, model.seed))
    inner = Counted.of(model, inside, pooled=False)
    count = len(inner.train.features)
    goal = KEPT * metrics.mrr(inner.ranks(range(count)))
    order = stepwise_order(inner.train, SIZES[-1])
    subsets = (sorted(order[:size]) for size in SIZES if size < count)
    columns = next((s for s in subsets if metrics.mrr(inner.ranks(s)) >= goal), range(count))
    chosen = "+".join(inner.train.features[column].name for column in columns)

    rows = []
    for name, candidate in (("all", model), ("subset", stylometric(model, "", features=chosen))):
        outer = Counted.of(candidate, split, pooled=False)
        size = len(outer.train.features)
        ranks = outer.ranks(range(size))
        rows.append(
            {"set": name, "size": size, "wta": metrics.wta(ranks), "mrr": metrics.mrr(ranks)}
            | {"features": outer.method.features}
        )
    return Table(
        f"The smallest feature subset ({model.method}, single texts, judged on test text)", rows
    )
